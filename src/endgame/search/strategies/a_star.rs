//! Weighted A* (Pohl, 1970), without reopening: the least `moves played + weight × estimate` first.
//!
//! Its setting is [`SearchSettings::weight`]. It stops at the first mate that it generates.

use super::bucket_queue::BucketQueue;
use super::frontier::Frontier;
use crate::endgame::{Halt, Search, SearchSettings, SearchStrategy};

pub(super) struct AStar;

impl SearchStrategy for AStar {
    fn name(&self) -> &'static str {
        "astar"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn search(&self, search: &mut Search, settings: &SearchSettings) -> Result<(), Halt> {
        BucketQueue::scoring(1.0, settings.weight as f32).explore(search)
    }
}
