//! The positions that a search has generated, and the handles that a strategy has on them.

use super::evaluator::NodeValue;
use crate::endgame::rules::{Key, MOST_MOVES};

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

/// What the moves of a position led to. [`Search::children`] and [`Search::opened`] read it.
///
/// [`Search::children`]: super::Search::children
/// [`Search::opened`]: super::Search::opened
#[derive(Debug, Clone, Copy)]
pub struct Expansion {
    pub(super) mates: bool,
    /// Where its children begin and end among the graph's edges.
    pub(super) edges: (u32, u32),
    /// A bit for each child that was known by a longer way.
    pub(super) shortened: u64,
    /// Where the new children begin and end among the graph's nodes.
    pub(super) new: (u32, u32),
}

const _: () = assert!(MOST_MOVES <= u64::BITS as usize);

impl Expansion {
    /// Whether one of the moves mates. Those after it were not tried.
    #[must_use]
    pub const fn mates(self) -> bool {
        self.mates
    }
}
