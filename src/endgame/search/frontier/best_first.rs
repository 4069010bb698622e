//! Greedy best-first search and weighted A*, on a bucket queue.

use super::{Frontier, Node, NodeId};

/// Scores closer than this many to a move count as equal.
const BUCKETS_PER_MOVE: f32 = 16.0;
/// Keeps a wild heuristic from allocating without bound. Larger scores all count as equal.
const LAST_BUCKET: f32 = 1e6;
const USUAL_BUCKETS: usize = 512;
const USUAL_NODES: usize = 512;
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
            heads: vec![END; USUAL_BUCKETS],
            links: Vec::with_capacity(USUAL_NODES),
            least: usize::MAX,
        }
    }
}

impl Frontier for BestFirst {
    fn extend(&mut self, first: NodeId, nodes: &[Node]) {
        let Self { per_move_played, per_move_estimated, mut least, .. } = *self;
        let (heads, first_link) = (&mut self.heads, self.links.len() as u32);
        self.links.extend(nodes.iter().enumerate().map(|(offset, node)| {
            let (id, link) = (first + offset as u32, first_link + offset as u32);
            let score = per_move_played * f32::from(node.depth)
                + per_move_estimated * node.appraisal.estimate;
            let bucket = score.min(LAST_BUCKET) as u32 as usize;
            if bucket >= heads.len() {
                heads.resize(bucket + 1, END);
            }
            least = least.min(bucket);
            (id, std::mem::replace(&mut heads[bucket], link))
        }));
        self.least = least;
    }

    fn pop(&mut self) -> Option<NodeId> {
        self.least += self.heads.get(self.least..)?.iter().position(|&head| head != END)?;
        let head = &mut self.heads[self.least];
        let (id, older) = self.links[*head as usize];
        *head = older;
        Some(id)
    }
}
