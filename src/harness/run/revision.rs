//! Which form of an algorithm has worked on a run.

/// An algorithm's number rises whenever its results change. Those of format version 1 are 1.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision {
    pub algorithm: String,
    pub number: u32,
}

impl Revision {
    pub(crate) fn new(algorithm: impl Into<String>, number: u32) -> Self {
        Self { algorithm: algorithm.into(), number }
    }
}
