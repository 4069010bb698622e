//! Boards, trees and fronts of teams, as text and pictures.

pub(crate) mod report;
pub(crate) mod svg;
pub(crate) mod text;
