//! The order of an epoch, and the place reached in it.

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The weights of A* in training. Low ones prove bounds; high ones reach far mates.
const TRAINING_WEIGHTS: Range<f64> = 0.5..1.5;

/// How far training has come. With the seed, this is the whole state of its random numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct EpochCursor {
    /// The epochs completed.
    pub epochs: u32,
    /// The problems searched in the epoch after those.
    pub searched: u32,
}

/// A problem to search, by its index, and the weight to search it with.
pub(super) type Task = (usize, f64);

/// Every problem once, in an order that depends on the seed and the epoch alone.
pub(super) fn schedule(seed: u64, epoch: u32, problems: usize) -> Vec<Task> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(xxh3_64_with_seed(&epoch.to_le_bytes(), seed));
    let mut schedule: Vec<_> =
        (0..problems).map(|index| (index, rng.random_range(TRAINING_WEIGHTS))).collect();
    schedule.shuffle(&mut rng);
    schedule
}
