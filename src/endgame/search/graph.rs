//! The part of the game that one search has seen.

use std::cell::Cell;
use std::ops;

use super::evaluator::{Evaluator, NodeValue};
use super::index::Index;
use super::results::NodeId;
use crate::endgame::rules::{Key, MOST_MOVES, Size};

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
    edges: (u32, u32),
    /// A bit for each child that was known by a longer way.
    shortened: u64,
    /// Where the new children begin and end among the graph's nodes.
    new: (u32, u32),
}

const _: () = assert!(MOST_MOVES <= u64::BITS as usize);

impl Expansion {
    /// Whether one of the moves mates. Those after it were not tried.
    #[must_use]
    pub const fn mates(self) -> bool {
        self.mates
    }
}

/// A node whose moves were all tried, or tried until one mated.
#[derive(Debug, Clone)]
pub(crate) struct Closed {
    pub node: NodeId,
    pub expansion: Expansion,
    /// Where the pieces stand after its mating move.
    pub mate: Option<Key>,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// The start comes first.
    pub nodes: Vec<Node>,
    /// In the order of expansion. Moves that were tried singly put no node here, so that nothing
    /// that needs all the moves of a position can be concluded from some of them.
    pub closed: Vec<Closed>,
    /// The nodes that moves have led to, in the order of the tries.
    edges: Vec<NodeId>,
    /// Each node from which a mate was generated, and where the pieces then stand.
    pub(super) mates: Vec<(NodeId, Key)>,
    ids: Index,
}

thread_local! {
    /// Most searches are so short that allocating for each would be much of their time.
    static SPARE: Cell<Graph> = Cell::default();
}

impl Graph {
    /// An empty graph, in the memory of the last one that this thread recycled.
    pub(super) fn reuse() -> Self {
        SPARE.take()
    }

    pub(super) fn recycle(mut self) {
        self.nodes.clear();
        self.closed.clear();
        self.edges.clear();
        self.mates.clear();
        self.ids.clear();
        SPARE.set(self);
    }

    /// Notes a way from `parent` to each of `keys`, and adds those that are new. The first
    /// position of all is the start.
    #[inline]
    pub(super) fn reach(
        &mut self,
        parent: NodeId,
        keys: &mut [Key],
        size: Size,
        evaluator: &Evaluator,
    ) -> Expansion {
        let depth = self.nodes.get(parent.index()).map_or(0, |node| node.depth.saturating_add(1));
        let first_edge = self.edges.len();
        self.edges.resize(first_edge + keys.len(), NodeId::START);
        let children = &mut self.edges[first_edge..];
        self.ids.reserve(keys.len(), self.nodes.iter().map(|node| node.key));
        let new_keys = self.ids.look_up(keys, children);

        let first_new = self.nodes.len() as u32;
        let node = move |key, value| Node { key, parent, depth, expanded: false, value };
        evaluator.value_all(size, new_keys, &mut self.nodes, node);

        let mut shortened = 0;
        for (place, child) in children.iter().enumerate() {
            let node = &mut self.nodes[child.index()];
            if node.depth > depth {
                (node.parent, node.depth) = (parent, depth);
                shortened |= 1 << place;
            }
        }
        let edges = (first_edge as u32, self.edges.len() as u32);
        Expansion { mates: false, edges, shortened, new: (first_new, self.nodes.len() as u32) }
    }

    /// Ends the way at `node`, about which nothing is concluded. No search can correct its estimate,
    /// so none that is backed up may rest on it.
    pub(super) fn pass_over(&mut self, node: NodeId) -> Expansion {
        let node = &mut self.nodes[node.index()];
        (node.expanded, node.value.estimate) = (true, f32::INFINITY);
        Expansion { mates: false, edges: (0, 0), shortened: 0, new: (0, 0) }
    }

    /// Records that `expansion` holds all that the moves of `node` lead to.
    #[inline]
    pub(super) fn close(&mut self, node: NodeId, expansion: Expansion, mate: Option<Key>) {
        if !std::mem::replace(&mut self.nodes[node.index()].expanded, true) {
            self.closed.push(Closed { node, expansion, mate });
        }
    }

    #[inline]
    pub(crate) fn children(&self, Expansion { edges: (first, end), .. }: Expansion) -> &[NodeId] {
        &self.edges[first as usize..end as usize]
    }

    #[inline]
    pub(super) fn opened(&self, expansion: Expansion) -> impl Iterator<Item = NodeId> {
        let (children, mut rest) = (self.children(expansion), expansion.shortened);
        let shortened = std::iter::from_fn(move || {
            let child = *children.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(child)
        });
        shortened.chain((expansion.new.0..expansion.new.1).map(NodeId))
    }

    /// The positions from the start to `node`, both included.
    pub(super) fn path_to(&self, node: NodeId) -> Vec<Key> {
        let parent = |&node: &NodeId| (node != NodeId::START).then(|| self[node].parent);
        let mut path: Vec<_> =
            std::iter::successors(Some(node), parent).map(|node| self[node].key).collect();
        path.reverse();
        path
    }
}

impl ops::Index<NodeId> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }
}
