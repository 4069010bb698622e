//! What a strategy may know without paying for it.

use super::Search;
use crate::endgame::experience::Entry;
use crate::endgame::{Move, NodeId, Position};

impl Search<'_> {
    /// The position to find a mate from. It costs nothing.
    #[must_use]
    pub const fn start(&self) -> NodeId {
        NodeId::START
    }

    /// Where the pieces stand.
    #[must_use]
    #[inline]
    pub fn position(&self, node: NodeId) -> Position {
        Position::trusted(self.game.rules().size, self.graph[node].key)
    }

    /// White's legal moves, in the order in which [`Self::expand`] tries them.
    #[must_use]
    pub fn moves(&self, node: NodeId) -> impl ExactSizeIterator<Item = Move> + use<> {
        self.position(node).moves()
    }

    /// The white moves from the start, along the shortest way by which `node` has been generated.
    #[must_use]
    #[inline]
    pub fn depth(&self, node: NodeId) -> u32 {
        self.graph[node].depth.into()
    }

    /// The white moves that a mate still takes, by the heuristic and the experience; at least 1.
    #[must_use]
    #[inline]
    pub fn estimate(&self, node: NodeId) -> f32 {
        self.graph[node].value.estimate
    }

    /// Whether [`Self::expand`] has been through the moves of `node`.
    #[must_use]
    #[inline]
    pub fn is_expanded(&self, node: NodeId) -> bool {
        self.graph[node].expanded
    }

    /// Whether a mate by way of `node` could be shorter than any that is generated or remembered.
    #[must_use]
    #[inline]
    pub fn could_improve(&self, node: NodeId) -> bool {
        let node = &self.graph[node];
        // Depths must fit the table's lengths; only a search that has lost its way gets this deep.
        let within_reach = node.depth < Entry::NO_MATE / 2;
        within_reach && u32::from(node.depth) + u32::from(node.value.at_least) < self.shortest
    }

    /// The length of the shortest mate from the start that is generated or remembered.
    #[must_use]
    pub fn shortest_mate(&self) -> Option<u32> {
        (self.shortest != u32::MAX).then_some(self.shortest)
    }

    /// The positions generated so far.
    #[must_use]
    pub const fn generated(&self) -> u32 {
        self.counter.generated()
    }

    /// What is left of the budget.
    #[must_use]
    pub const fn left(&self) -> u32 {
        self.counter.left()
    }
}
