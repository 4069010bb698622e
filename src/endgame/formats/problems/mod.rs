//! Problems: named start positions, their files, and random sets of them.

mod file;
mod sampler;

pub(crate) use file::Collector;
pub use file::ProblemFile;
pub use sampler::Sampler;

use crate::endgame::Position;

/// A position to mate from, with a name.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// One line of text.
    pub name: String,
    /// The start, with White to move.
    pub position: Position,
}

impl Problem {
    /// The most problems in one file.
    pub const MOST: usize = 2_000_000;

    /// A problem called `name`.
    pub fn new(name: impl Into<String>, position: Position) -> Self {
        Self { name: name.into(), position }
    }
}
