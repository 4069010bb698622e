//! Boards, trees and fronts of teams. The text has ANSI colours, but never depends on them.

pub(crate) mod board;
pub(crate) mod evolution;
pub(crate) mod report;
pub(crate) mod svg;
pub(crate) mod tree;
