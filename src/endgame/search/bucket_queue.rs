//! The open list of best-first search: a bucket for each score (Dial, 1969).

use std::cell::Cell;

use super::frontier::Frontier;
use crate::endgame::{NodeId, Search};

/// Scores closer than this many to a move count as equal.
const BUCKETS_PER_MOVE: f32 = 16.0;
/// Keeps a wild heuristic from allocating without bound. Larger scores all count as equal.
const LAST_BUCKET: f32 = 1e6;
const SPARE_BUCKETS: usize = 128;
const END: u32 = u32::MAX;

/// Least score first. Among equal scores the newest wins, which carries a line on to its end.
pub(super) struct BucketQueue {
    per_move_played: f32,
    per_move_estimated: f32,
    buckets: Buckets,
    /// No bucket below this one holds a node.
    least: usize,
}

/// A linked list for each score.
#[derive(Default)]
struct Buckets {
    /// For each score, the newest of its `links`.
    heads: Vec<u32>,
    /// A node, and the link that was the head of its bucket before it.
    links: Vec<(NodeId, u32)>,
}

thread_local! {
    /// The emptied buckets of this thread's last search, kept for their memory as its graph is.
    static SPARE: Cell<Buckets> = Cell::default();
}

impl BucketQueue {
    /// A score is `played × moves played + estimated × estimate`.
    pub(super) fn scoring(played: f32, estimated: f32) -> Self {
        Self {
            per_move_played: played * BUCKETS_PER_MOVE,
            per_move_estimated: estimated * BUCKETS_PER_MOVE,
            buckets: SPARE.take(),
            least: usize::MAX,
        }
    }
}

impl Frontier for BucketQueue {
    fn extend(&mut self, search: &Search, nodes: impl Iterator<Item = NodeId>) {
        let Self { per_move_played, per_move_estimated, mut least, .. } = *self;
        let Buckets { heads, links } = &mut self.buckets;
        nodes.for_each(|id| {
            let score = per_move_played * search.depth(id) as f32
                + per_move_estimated * search.estimate(id);
            let bucket = score.min(LAST_BUCKET) as u32 as usize;
            if bucket >= heads.len() {
                heads.resize(bucket + SPARE_BUCKETS, END);
            }
            least = least.min(bucket);
            links.push((id, std::mem::replace(&mut heads[bucket], links.len() as u32)));
        });
        self.least = least;
    }

    fn pop(&mut self) -> Option<NodeId> {
        let Buckets { heads, links } = &mut self.buckets;
        self.least += heads.get(self.least..)?.iter().position(|&head| head != END)?;
        let (id, older) = links[heads[self.least] as usize];
        heads[self.least] = older;
        Some(id)
    }
}

impl Drop for BucketQueue {
    fn drop(&mut self) {
        self.buckets.heads.clear();
        self.buckets.links.clear();
        SPARE.set(std::mem::take(&mut self.buckets));
    }
}
