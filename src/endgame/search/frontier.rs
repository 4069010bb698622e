//! Graph search, for the strategies that are an order on the positions that wait to be expanded.

use std::collections::VecDeque;

use super::interface::{Goal, Search};
use super::node::NodeId;
use super::results::Halt;

/// The open list: the positions that have been generated and not yet expanded.
pub(super) trait Frontier: Sized {
    /// A node comes again when a shorter way to it turns up.
    fn extend(&mut self, search: &Search, nodes: impl Iterator<Item = NodeId>);

    /// Removes the node to expand next.
    fn pop(&mut self) -> Option<NodeId>;

    /// Expands positions in this order, each at most once, until the search has met its goal.
    fn explore(mut self, search: &mut Search) -> Result<(), Halt> {
        let goal = search.goal();
        self.extend(search, std::iter::once(search.start()));
        while let Some(node) = self.pop() {
            if search.is_expanded(node) {
                continue;
            }
            match goal {
                Goal::FirstMate if !search.could_improve(node) => break,
                Goal::ShortestMate if !search.could_improve(node) => continue,
                _ => {}
            }
            let expansion = search.expand(node)?;
            if expansion.mates() && goal == Goal::FirstMate {
                break;
            }
            self.extend(search, search.opened(expansion));
        }
        Ok(())
    }
}

/// Breadth first, with no regard to estimates. A position that the table knows waits for the depth at
/// which it could mate.
#[derive(Default)]
pub(super) struct ByDepth {
    queues: Vec<VecDeque<NodeId>>,
}

impl Frontier for ByDepth {
    fn extend(&mut self, search: &Search, nodes: impl Iterator<Item = NodeId>) {
        for id in nodes {
            let node = &search.graph()[id];
            let to_go = node.value.trusted_mate().unwrap_or(node.value.at_least.into());
            let depth = usize::from(node.depth) + usize::from(to_go) - 1;
            if depth >= self.queues.len() {
                self.queues.resize_with(depth + 1, VecDeque::new);
            }
            self.queues[depth].push_back(id);
        }
    }

    fn pop(&mut self) -> Option<NodeId> {
        self.queues.iter_mut().find_map(VecDeque::pop_front)
    }
}

/// The best `width` nodes of each depth, least estimate first, then oldest first. It can discard
/// every way to mate.
pub(super) struct Beam {
    width: usize,
    /// Best last.
    current: Vec<(f32, NodeId)>,
    next: Vec<(f32, NodeId)>,
}

impl Beam {
    pub(super) const fn new(width: usize) -> Self {
        Self { width, current: Vec::new(), next: Vec::new() }
    }
}

impl Frontier for Beam {
    fn extend(&mut self, search: &Search, nodes: impl Iterator<Item = NodeId>) {
        self.next.extend(nodes.map(|node| (search.estimate(node), node)));
    }

    fn pop(&mut self) -> Option<NodeId> {
        if self.current.is_empty() {
            std::mem::swap(&mut self.current, &mut self.next);
            self.current.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.current.truncate(self.width);
            self.current.reverse();
        }
        self.current.pop().map(|(_, id)| id)
    }
}
