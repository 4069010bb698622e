//! The part of the game that one search has seen.

use std::cell::Cell;
use std::ops::Range;

use super::guide::Appraisal;
use super::index::Index;
use crate::endgame::chess::Key;

pub(crate) type NodeId = u32;

/// A position that the search has generated.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    pub key: Key,
    /// Where the shortest way found so far comes from. The start is its own parent.
    pub parent: NodeId,
    /// The white moves along that way.
    pub depth: u16,
    pub expanded: bool,
    pub appraisal: Appraisal,
}

/// A node whose moves were all tried, or tried until one mated.
#[derive(Debug, Clone)]
pub(crate) struct Expansion {
    pub node: NodeId,
    /// Its part of [`Graph::edges`].
    pub edges: Range<u32>,
    /// Where the pieces stand after its mating move.
    pub mate: Option<Key>,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// The start comes first.
    pub nodes: Vec<Node>,
    pub expansions: Vec<Expansion>,
    /// The nodes that the moves of each expansion lead to.
    pub edges: Vec<NodeId>,
    ids: Index,
}

thread_local! {
    /// Most searches are so short that allocating for each would be much of their time.
    static SPARE: Cell<Graph> = Cell::default();
}

impl Graph {
    pub(crate) const START: NodeId = 0;

    /// An empty graph, in the memory of the last one that this thread recycled.
    pub(super) fn reuse() -> Self {
        SPARE.take()
    }

    pub(super) fn recycle(mut self) {
        self.nodes.clear();
        self.expansions.clear();
        self.edges.clear();
        self.ids.clear();
        SPARE.set(self);
    }

    /// Adds an edge to each of `keys`, and returns those that are new. The caller adds their nodes.
    #[inline]
    pub(super) fn connect<'k>(&mut self, keys: &'k mut [Key]) -> &'k [Key] {
        self.ids.reserve(keys.len(), self.nodes.iter().map(|node| node.key));
        let first_edge = self.edges.len();
        self.edges.resize(first_edge + keys.len(), 0);
        self.ids.look_up(keys, &mut self.edges[first_edge..])
    }

    pub(crate) fn children(&self, expansion: &Expansion) -> &[NodeId] {
        &self.edges[expansion.edges.start as usize..expansion.edges.end as usize]
    }

    /// The positions from the start to `id`, both included.
    pub(super) fn path_to(&self, id: NodeId) -> Vec<Key> {
        let parent = |&id: &NodeId| (id != Self::START).then(|| self.nodes[id as usize].parent);
        let mut path: Vec<_> =
            std::iter::successors(Some(id), parent).map(|id| self.nodes[id as usize].key).collect();
        path.reverse();
        path
    }
}
