//! Greedy best-first search: the least estimate first, however long the way to it.

use super::bucket_queue::BucketQueue;
use super::frontier::Frontier;
use crate::endgame::{Halt, Search, SearchSettings, SearchStrategy};

pub(super) struct Greedy;

impl SearchStrategy for Greedy {
    fn name(&self) -> &'static str {
        "greedy"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn search(&self, search: &mut Search, _: &SearchSettings) -> Result<(), Halt> {
        BucketQueue::scoring(0.0, 1.0).explore(search)
    }
}
