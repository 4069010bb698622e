//! The network as it learns: the parameters of its training, and the update from a batch of samples.

use std::collections::VecDeque;

use pulp::Arch;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::actor::{Actor, MOST_TRIES, Shared};
use super::curriculum::Curriculum;
use super::network::{BATCH, Backpropagation, Network, RmsProp};
use super::replay::{ReplayMemory, StoredPosition};
use crate::endgame::agents::env::Env;
use crate::endgame::rules::Position;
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
#[derive(Clone, Serialize, Deserialize)]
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
        let shared = Shared {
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
            actor.take_samples(&shared, env, (samples + actor.number) / ACTORS);
        });

        self.samples = self.samples.saturating_add(samples as u64);
        let warm_up = (self.samples as f32 / WARM_UP_SAMPLES).min(1.0);
        let rate = warm_up * params.rate / self.slowdown();
        let gradients: Vec<_> = actors.iter().flat_map(|actor| &actor.gradients).collect();
        self.optimiser.update(arch, &mut self.network, &gradients, rate);
        env.metrics.add(
            "loss",
            actors.iter().map(|actor| actor.loss).sum(),
            gradients.len() as u64,
        );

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
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::codec;
    use crate::endgame::agents::Task;
    use crate::endgame::agents::policy::replay::KnownMoves;
    use crate::endgame::formats::problems::Problem;
    use crate::endgame::rules::Size;
    use crate::endgame::settings::{BoardSizes, Settings};
    use crate::harness::settings::Declared;

    /// It practises on every board up to `size`.
    fn task(size: Size, test_starts: impl IntoIterator<Item = Position>) -> Task {
        let problems =
            Position::all(size).take(1000).map(|start| Problem::new("", start)).collect();
        let settings =
            Settings { practice_sizes: Some(BoardSizes(Size::MIN, size)), ..Settings::defaults() };
        let mut task = Task::new(settings, size, problems).unwrap();
        task.held_out.extend(test_starts);
        task
    }

    fn untrained(samples: u64) -> TrainedNetwork {
        TrainedNetwork { network: Network::untrained().clone(), samples }
    }

    /// The bits of the averaged weights after a step of 700 samples, and the positions generated.
    fn step(practice: &mut Practice, arch: Arch, task: &Task, params: &Params) -> (Vec<u32>, u64) {
        step_with_replay(practice, arch, task, params, 0.0)
    }

    fn step_with_replay(
        practice: &mut Practice,
        arch: Arch,
        task: &Task,
        params: &Params,
        replay: f32,
    ) -> (Vec<u32>, u64) {
        let curriculum = &Curriculum::new(task);
        let lesson = Lesson {
            arch,
            params: PolicyParams::read(params).unwrap(),
            curriculum,
            seed: 7,
            replay,
        };
        let (mut env, mut average) = (task.env(0, &|| false), untrained(0));
        practice
            .step(lesson, &mut env, 700, u64::MAX, &mut average, &mut ReplayMemory::default())
            .unwrap();
        (average.network.weights().into_iter().map(f32::to_bits).collect(), env.spent())
    }

    #[test]
    fn the_weights_are_the_same_with_any_vector_instructions_and_threads() {
        let task = task(Size::known(10), []);
        let practise = |arch, threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut practice = Practice::new(&untrained(600_000));
            pool.install(|| {
                [0.0, 0.5].map(|replay| {
                    step_with_replay(&mut practice, arch, &task, &Params::default(), replay)
                })
            })
        };
        let mut paths = vec![Arch::new()];
        #[cfg(target_arch = "x86_64")]
        paths.extend(pulp::x86::V3::try_new().map(Arch::V3));

        let plain = practise(Arch::Scalar, 1);
        for arch in paths {
            assert!(practise(arch, 3) == plain, "{arch:?}");
        }
    }

    /// No position has fewer than four moves, so each sample makes all its tries.
    #[test]
    fn each_try_costs_exactly_one_position() {
        let task = task(Size::STANDARD, []);
        for (age, tries, per_sample) in [(600_000, 2, 2), (600_000, 4, 4), (0, 2, 4)] {
            let (mut practice, params) = (Practice::new(&untrained(age)), [("tries", tries)]);
            let (_, cost) = step(&mut practice, Arch::new(), &task, &Params::from_iter(params));
            assert_eq!(cost, 700 * per_sample);
        }
    }

    #[test]
    fn stored_practice_goes_on_exactly() {
        let task = task(Size::STANDARD, []);
        let step = |practice: &mut Practice| step(practice, Arch::new(), &task, &Params::default());
        let mut practice = Practice::new(&untrained(600_000));
        practice.high_error_states.extend(Position::all(Size::STANDARD).take(50));
        step(&mut practice);

        let mut stored = Vec::new();
        codec::encode(&practice, &mut stored);
        let mut resumed = codec::decode_all(&stored).unwrap();
        assert!(step(&mut resumed) == step(&mut practice));
    }

    #[test]
    fn the_board_grows_again_for_a_network_from_another_training() {
        let task = Task::new(Settings::defaults(), Size::MAX, [].into()).unwrap();
        let curriculum = Curriculum::new(&task);
        let board = |own| {
            let (stage, rng) =
                (curriculum.stage(1_000_000 + own, own), &mut SeedableRng::seed_from_u64(0));
            curriculum.start(stage, &[], &VecDeque::new(), rng).unwrap().0.size().get()
        };
        assert_eq!([board(0), board(200_000), board(400_000)], [8, 17, 26]);
    }

    #[test]
    fn a_game_that_is_all_held_out_teaches_nothing() {
        let task = task(Size::MIN, Position::all(Size::MIN));
        let before = Network::untrained().weights().into_iter().map(f32::to_bits).collect();
        let mut practice = Practice::new(&untrained(0));
        assert!(step(&mut practice, Arch::new(), &task, &Params::default()) == (before, 0));
    }

    #[test]
    fn neither_a_walk_nor_replay_learns_from_a_position_that_is_held_out() {
        let task = task(Size::MIN, Position::all(Size::MIN).filter(|it| it.black_king().x() <= 2));
        let (curriculum, network) = (Curriculum::new(&task), Network::untrained());
        let mut memory = ReplayMemory::default();
        for position in Position::all(Size::MIN) {
            memory.add(position, KnownMoves::default());
        }
        let shared = Shared {
            arch: Arch::new(),
            network,
            backpropagation: &Backpropagation::through(network),
            curriculum: &curriculum,
            stage: curriculum.stage(u64::MAX, u64::MAX),
            high_error_states: &Position::all(Size::MIN).take(50).collect(),
            tries: 5,
            replay: 0.5,
            memory: &memory,
        };
        let mut actor = Actor::new(0, 0);
        actor.take_samples(&shared, &mut task.env(0, &|| false), 500);
        assert_eq!(actor.gradients.len(), 500);
        let held_out: Vec<_> =
            task.held_out.iter().map(|&it| curriculum.view(it).identity()).collect();
        assert!(actor.gradients.iter().all(|it| !held_out.contains(&it.inputs.view.identity())));
    }
}
