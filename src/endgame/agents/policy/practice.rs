//! The network as it learns: the parameters of its training, and the update from a batch of samples.

use std::collections::VecDeque;

use pulp::Arch;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::actor::{Actor, MOST_TRIES, Snapshot};
use super::curriculum::Curriculum;
use super::network::{BATCH, Backpropagation, Network, RmsProp};
use super::replay::{ReplayMemory, StoredPosition};
use crate::endgame::{Env, Position};
use crate::{ParamError, Params};

/// A batch is shared out among these, whatever the number of threads.
const ACTORS: usize = 8;
/// The most samples between two chances to stop or save.
pub(super) const SAMPLES_PER_STEP: u32 = 16_384;
const SAMPLES_TO_HALVE_RATE: f32 = 1e6;
/// The optimiser's mean squares start at zero, and would make its first steps far too long.
const WARM_UP_SAMPLES: f32 = 12_800.0;
/// The share of its past over which the weights are averaged.
const AVERAGED_PAST: f32 = 0.1;
/// For each sample, unit of rate and replay of a fresh sample. Without decay, the network learns a
/// small memory by heart: 97% of unseen problems are then optimal where it gives 99%.
const WEIGHT_DECAY: f32 = 1.2e-4;
/// A network that comes from another training goes on as if it had at most these samples behind it.
const OLDEST_START: u64 = 1_000_000;
const HIGH_ERROR_STATES: usize = 4000;

/// What `--param` can change.
#[derive(Debug, Clone, Copy)]
pub(super) struct PolicyParams {
    /// The learning rate at the start.
    rate: f32,
    /// The moves that a sample tries.
    tries: Option<usize>,
}

impl PolicyParams {
    pub(super) const NAMES: &[&str] = &["rate", "tries"];

    pub(super) fn read(params: &Params) -> Result<Self, ParamError> {
        let (rate, tries) = (params.get("rate")?.unwrap_or(0.002), params.get("tries")?);
        if !(f32::MIN_POSITIVE..=1.0).contains(&rate) {
            Err(ParamError::new("rate", format!("expected above 0 and at most 1, not {rate}")))
        } else if let Some(tries) = tries.filter(|tries| !(2..=MOST_TRIES).contains(tries)) {
            Err(ParamError::new("tries", format!("expected from 2 to {MOST_TRIES}, not {tries}")))
        } else {
            Ok(Self { rate, tries })
        }
    }

    /// With `replay`, a position gathers tries over time, so the cost is better spent on more positions.
    fn tries(self, replay: f32) -> usize {
        self.tries.unwrap_or(if replay > 0.0 { 3 } else { 5 })
    }
}

/// The network that searches use. It serves boards of every size.
#[derive(Serialize, Deserialize)]
pub(super) struct TrainedNetwork {
    /// The samples that it has learnt from, in all its trainings.
    pub samples: u64,
    pub network: Network,
}

/// What stays the same throughout a training.
#[derive(Clone, Copy)]
pub(super) struct Lesson<'a> {
    pub arch: Arch,
    pub params: PolicyParams,
    pub curriculum: &'a Curriculum<'a>,
    pub seed: u64,
    /// The share of the samples that come from the replay memory.
    pub replay: f32,
}

/// The network in training. Searches use a running average of its weights, which is steadier.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Practice {
    network: Network,
    optimiser: RmsProp,
    /// The latest positions whose value was found too high.
    #[serde(with = "StoredPosition")]
    high_error_states: VecDeque<Position>,
    /// The samples that `network` had behind it when this training began, as the schedules count.
    head_start: u64,
    /// Those of this training.
    samples: u64,
}

impl Practice {
    pub(super) fn new(TrainedNetwork { network, samples }: &TrainedNetwork) -> Self {
        Self {
            network: network.clone(),
            optimiser: RmsProp::new(network),
            high_error_states: VecDeque::new(),
            head_start: (*samples).min(OLDEST_START),
            samples: 0,
        }
    }

    /// Learns from so many `samples`, or as many as `allowance` pays for, and returns their number.
    pub(super) fn step(
        &mut self,
        lesson: Lesson,
        env: &mut Env,
        samples: u32,
        allowance: u64,
        average: &mut TrainedNetwork,
        memory: &mut ReplayMemory,
    ) -> Result<u32, &'static str> {
        let seed = xxh3_64_with_seed(&self.samples.to_le_bytes(), lesson.seed);
        let mut actors: Vec<_> = (0..ACTORS).map(|number| Actor::new(number, seed)).collect();
        let (end, mut taken) = (env.spent().saturating_add(allowance), 0);
        // Inside the pool, a batch's work is handed out without putting this thread to sleep.
        rayon::scope(|_| {
            while taken < samples && env.spent() < end {
                let size = (samples - taken).min(BATCH as u32);
                self.batch(lesson, env, end - env.spent(), &mut actors, size as usize, memory);
                taken += size;
            }
        });
        if !self.is_sane() {
            return Err(
                "the policy's training has diverged; start a run with a lower --param rate",
            );
        }
        if lesson.replay > 0.0 {
            let replays = lesson.replay / (1.0 - lesson.replay);
            let decay = WEIGHT_DECAY * replays * lesson.params.rate / self.slowdown();
            self.network.scale_tables(1.0 / (1.0 + decay * taken as f32));
        }
        let share = taken as f32 / (AVERAGED_PAST * self.age() as f32);
        average.network.blend(&self.network, share.min(1.0));
        average.samples = average.samples.saturating_add(taken.into());
        Ok(taken)
    }

    /// One step of gradient descent.
    fn batch(
        &mut self,
        Lesson { arch, params, curriculum, replay, .. }: Lesson,
        env: &mut Env,
        allowance: u64,
        actors: &mut [Actor],
        samples: usize,
        memory: &mut ReplayMemory,
    ) {
        let snapshot = Snapshot {
            arch,
            network: &self.network,
            backpropagation: &Backpropagation::through(&self.network),
            curriculum,
            stage: curriculum.stage(self.age(), self.samples),
            high_error_states: &self.high_error_states,
            tries: params.tries(replay),
            replay,
            memory,
        };
        env.share_out(allowance, actors, |actor, env| {
            actor.take_samples(&snapshot, env, (samples + actor.number) / ACTORS);
        });

        self.samples = self.samples.saturating_add(samples as u64);
        let warm_up = (self.samples as f32 / WARM_UP_SAMPLES).min(1.0);
        let rate = warm_up * params.rate / self.slowdown();
        let gradients: Vec<_> = actors.iter().flat_map(|actor| &actor.gradients).collect();
        self.optimiser.update(arch, &mut self.network, &gradients, rate);

        for (position, moves) in actors.iter_mut().flat_map(|actor| actor.discoveries.drain(..)) {
            memory.add(position, moves);
        }
        let latest = &mut self.high_error_states;
        latest.extend(actors.iter_mut().flat_map(|actor| actor.high_error_states.drain(..)));
        latest.drain(..latest.len().saturating_sub(HIGH_ERROR_STATES));
    }

    /// What the learning rate is divided by.
    fn slowdown(&self) -> f32 {
        1.0 + self.age() as f32 / SAMPLES_TO_HALVE_RATE
    }

    pub(super) fn is_sane(&self) -> bool {
        self.network.is_sane() && self.optimiser.fits(&self.network)
    }

    const fn age(&self) -> u64 {
        self.head_start.saturating_add(self.samples)
    }
}

#[cfg(test)]
mod tests;
