//! Breadth-first search, the baseline. It ignores estimates.

use std::collections::VecDeque;

use super::{Frontier, Node, NodeId};

/// First in, first out within a depth. A known position waits for the depth at which it could mate.
#[derive(Default)]
pub(super) struct BreadthFirst {
    by_depth: Vec<VecDeque<NodeId>>,
}

impl Frontier for BreadthFirst {
    fn extend(&mut self, first: NodeId, nodes: &[Node]) {
        for (id, node) in (first..).zip(nodes) {
            let to_go = node.appraisal.trusted_mate().unwrap_or(node.appraisal.at_least.into());
            let depth = usize::from(node.depth) + usize::from(to_go) - 1;
            if depth >= self.by_depth.len() {
                self.by_depth.resize_with(depth + 1, VecDeque::new);
            }
            self.by_depth[depth].push_back(id);
        }
    }

    fn pop(&mut self) -> Option<NodeId> {
        self.by_depth.iter_mut().find_map(VecDeque::pop_front)
    }
}
