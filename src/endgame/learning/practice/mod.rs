//! Practice: how the network of the policy strategy learns, from nothing but its own counted tries.

mod curriculum;
mod lane;
mod loss;
mod stored;

use std::collections::VecDeque;

use pulp::Arch;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) use curriculum::Curriculum;
use lane::{Lane, Shared};
pub(crate) use stored::StoredPractice;

use crate::endgame::Position;
use crate::endgame::network::{BATCH, Backpropagation, Network, RmsProp};

/// A batch is shared out among these, whatever the number of threads.
const LANES: usize = 8;
/// The most samples between two chances to stop or save.
pub(crate) const SAMPLES_PER_STEP: u32 = 16_384;
const FIRST_RATE: f32 = 0.002;
const SAMPLES_TO_HALVE_RATE: f32 = 1e6;
/// The optimiser's mean squares start at zero, and would make its first steps far too long.
const WARM_UP_SAMPLES: f32 = 12_800.0;
/// The share of its past over which the weights are averaged.
const AVERAGED_PAST: f32 = 0.1;
/// A network that comes from another training goes on as if it had at most these samples behind it.
const OLDEST_START: u64 = 1_000_000;
const SURPRISES: usize = 4000;

/// The network as it learns. Searches use a running average of its weights, which is steadier.
#[derive(Debug, Clone)]
pub(crate) struct Practice {
    network: Network,
    optimiser: RmsProp,
    /// The latest positions whose value was found too high.
    surprises: VecDeque<Position>,
    /// The samples that `network` had behind it when this training began, as the schedules count.
    head_start: u64,
    /// Those of this training.
    samples: u64,
}

impl Practice {
    /// Goes on from a `network` that has learnt from so many `samples`.
    pub(crate) fn new(network: Network, samples: u64) -> Self {
        let (optimiser, head_start) = (RmsProp::new(&network), samples.min(OLDEST_START));
        Self { network, optimiser, surprises: VecDeque::new(), head_start, samples: 0 }
    }

    /// Learns from so many `samples`, brings `average` up to date, and returns the positions generated.
    pub(crate) fn step(
        &mut self,
        arch: Arch,
        curriculum: &Curriculum,
        seed: u64,
        samples: u32,
        average: &mut Network,
    ) -> u64 {
        let seed = xxh3_64_with_seed(&self.samples.to_le_bytes(), seed);
        let mut lanes: Vec<_> =
            (0..LANES as u64).map(|n| Lane::new(seed.wrapping_add(n))).collect();
        // Inside the pool, a batch's work is handed out without putting this thread to sleep.
        rayon::scope(|_| {
            for first in (0..samples as usize).step_by(BATCH) {
                self.batch(arch, curriculum, &mut lanes, BATCH.min(samples as usize - first));
            }
        });
        let share = samples as f32 / (AVERAGED_PAST * self.age() as f32);
        average.blend(&self.network, share.min(1.0));
        lanes.iter().map(|lane| u64::from(lane.counter.generated())).sum()
    }

    pub(crate) const fn samples(&self) -> u64 {
        self.samples
    }

    /// Whether stored state can go on in `curriculum`.
    pub(crate) fn fits(&self, curriculum: &Curriculum) -> bool {
        self.surprises.iter().all(|position| curriculum.reaches(position.size()))
    }

    const fn age(&self) -> u64 {
        self.head_start.saturating_add(self.samples)
    }

    fn batch(&mut self, arch: Arch, curriculum: &Curriculum, lanes: &mut [Lane], samples: usize) {
        let shared = Shared {
            arch,
            network: &self.network,
            backpropagation: &Backpropagation::through(&self.network),
            curriculum,
            stage: curriculum.stage(self.age(), self.samples),
            surprises: &self.surprises,
        };
        let numbered = lanes.par_iter_mut().enumerate().with_max_len(1);
        numbered.for_each(|(number, lane)| lane.practise(&shared, (samples + number) / LANES));

        self.samples = self.samples.saturating_add(samples as u64);
        let warm_up = (self.samples as f32 / WARM_UP_SAMPLES).min(1.0);
        let rate = warm_up * FIRST_RATE / (1.0 + self.age() as f32 / SAMPLES_TO_HALVE_RATE);
        let gradients: Vec<_> = lanes.iter().flat_map(|lane| &lane.gradients).collect();
        self.optimiser.update(arch, &mut self.network, &gradients, rate);

        self.surprises.extend(lanes.iter_mut().flat_map(|lane| lane.surprises.drain(..)));
        self.surprises.drain(..self.surprises.len().saturating_sub(SURPRISES));
    }
}

#[cfg(test)]
mod tests;
