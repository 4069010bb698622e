//! A position that a search has generated.

use super::evaluator::NodeValue;
use crate::endgame::rules::Key;

/// Stands for a position in the search that generated it, and means nothing in any other.
///
/// A position has one id, however often it is generated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    pub(super) const START: Self = Self(0);

    /// Counts from 0 in the order of first generation, so that it can index a strategy's own data.
    #[must_use]
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    pub key: Key,
    /// Where the shortest way found so far comes from. The start is its own parent.
    pub parent: NodeId,
    /// The white moves along that way.
    pub depth: u16,
    pub expanded: bool,
    pub value: NodeValue,
}
