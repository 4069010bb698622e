//! The endgame's commands. Each has a file that parses, calls and prints.

pub(crate) mod problems;
mod selection;
pub(crate) mod solve;
pub(crate) mod train;
pub(crate) mod watch;
