//! Breadth-first search, the baseline. It ignores estimates.

use std::collections::VecDeque;

use super::frontier::Frontier;
use crate::endgame::{Halt, NodeId, Search, SearchSettings, SearchStrategy};

pub(super) struct BreadthFirst;

impl SearchStrategy for BreadthFirst {
    fn name(&self) -> &'static str {
        "breadth-first"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn search(&self, search: &mut Search, _: &SearchSettings) -> Result<(), Halt> {
        Queues::default().explore(search)
    }
}

/// First in, first out within a depth. A known position waits for the depth at which it could mate.
#[derive(Default)]
struct Queues {
    by_depth: Vec<VecDeque<NodeId>>,
}

impl Frontier for Queues {
    fn extend(&mut self, search: &Search, nodes: impl Iterator<Item = NodeId>) {
        for id in nodes {
            let node = &search.graph()[id];
            let to_go = node.value.trusted_mate().unwrap_or(node.value.at_least.into());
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
