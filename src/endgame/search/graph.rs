//! The part of the game that one search has seen.

use std::cell::Cell;
use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::guide::Appraisal;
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
    ids: FxHashMap<Key, NodeId>,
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

    /// The id of `key`. If that is `nodes.len()`, the key is new and the caller adds its node.
    #[inline]
    pub(super) fn id_of(&mut self, key: Key) -> NodeId {
        match self.ids.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(self.nodes.len() as NodeId),
        }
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
