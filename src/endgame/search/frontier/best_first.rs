//! Greedy best-first search and weighted A*, on a bucket queue.

use super::{Frontier, Node, NodeId};

/// Scores closer than this many to a move count as equal.
const BUCKETS_PER_MOVE: f32 = 16.0;
/// Keeps a wild heuristic from allocating without bound. Larger scores all count as equal.
const LAST_BUCKET: u32 = 1 << 20;
const END: u32 = u32::MAX;

/// Least score first. Among equal scores the newest wins, which carries a line on to its end.
pub(super) struct BestFirst {
    per_move_played: f32,
    per_move_estimated: f32,
    /// For each score, the newest of its `links`.
    heads: Vec<u32>,
    /// A node, and the link that was the head of its bucket before it.
    links: Vec<(NodeId, u32)>,
    /// No bucket below this one holds a node.
    least: usize,
}

impl BestFirst {
    pub(super) fn greedy() -> Self {
        Self::scoring(0.0, 1.0)
    }

    pub(super) fn a_star(weight: f32) -> Self {
        Self::scoring(1.0, weight)
    }

    fn scoring(played: f32, estimated: f32) -> Self {
        Self {
            per_move_played: played * BUCKETS_PER_MOVE,
            per_move_estimated: estimated * BUCKETS_PER_MOVE,
            heads: vec![END; 512],
            links: Vec::with_capacity(512),
            least: usize::MAX,
        }
    }
}

impl Frontier for BestFirst {
    fn extend(&mut self, ids: &[NodeId], nodes: &[Node]) {
        for &id in ids {
            let node = &nodes[id as usize];
            let score = self.per_move_played * f32::from(node.depth)
                + self.per_move_estimated * node.appraisal.estimate;
            let bucket = (score as u32).min(LAST_BUCKET) as usize;
            if bucket >= self.heads.len() {
                self.heads.resize(bucket + 1, END);
            }
            let older = std::mem::replace(&mut self.heads[bucket], self.links.len() as u32);
            self.links.push((id, older));
            self.least = self.least.min(bucket);
        }
    }

    fn pop(&mut self) -> Option<NodeId> {
        self.least += self.heads.get(self.least..)?.iter().position(|&head| head != END)?;
        let head = &mut self.heads[self.least];
        let (id, older) = self.links[*head as usize];
        *head = older;
        Some(id)
    }
}
