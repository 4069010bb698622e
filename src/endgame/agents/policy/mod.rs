//! The policy's agent. It trains a network by approximate value iteration on its own counted tries,
//! and may keep the network's line for each training problem in the table.

mod actor;
mod curriculum;
mod network;
mod practice;
mod replay;
mod search;

use pulp::Arch;
use serde::{Deserialize, Serialize};

use self::curriculum::Curriculum;
use self::network::{Network, View};
use self::practice::{Lesson, PolicyParams, Practice, SAMPLES_PER_STEP, TrainedNetwork};
use self::replay::ReplayMemory;
use super::agent::{Agent, Inherited, Opinion, Snapshot, Source, unloadable};
use super::env::{Env, Status, Task};
use super::table_learner::{self, TableLearner};
use crate::endgame::rules::{Position, Rules};
use crate::endgame::search::{Entry, Evaluator, Halt, Search, Solution, Table};
use crate::endgame::settings::{Learner, POLICY};
use crate::harness::Error;
use crate::harness::numbers::counted;
use crate::{ParamError, Params, codec};

/// Under `--epoch-cost`, one position in so many is kept back for the table's lines.
const COST_PER_TABLE_POSITION: u64 = 25;
/// Nothing is left to pay for once so many fresh samples find no more than one new move.
const SAMPLES_PER_LAST_MOVE: f32 = 50.0;

#[derive(Clone)]
pub(super) struct PolicyAgent {
    params: PolicyParams,
    learner: TableLearner,
    state: PolicyState,
}

/// What it saves after its table. This is a format.
#[derive(Clone, Default, Serialize, Deserialize)]
struct PolicyState {
    /// There is neither of these two until it has begun to practise.
    trained: Option<TrainedNetwork>,
    practice: Option<Practice>,
    /// The samples that it has practised in this epoch.
    practised: u32,
    /// The moves that it has paid for under `--replay`.
    memory: ReplayMemory,
}

impl Agent for PolicyAgent {
    const NAME: &str = POLICY;
    const PARAMS: &[&str] = PolicyParams::NAMES;
    const PAUSES: bool = true;

    fn new(params: &Params) -> Result<Self, ParamError> {
        Ok(Self {
            params: PolicyParams::read(params)?,
            learner: TableLearner::default(),
            state: PolicyState::default(),
        })
    }

    /// One step of practice, or after those one batch of the table's lines.
    fn learn(&mut self, env: &mut Env) -> Result<(), Halt> {
        let Task { rules, settings, .. } = env.task();
        self.learner.turn_to(*rules);
        if let Some((samples, allowance)) = self.next_step(env) {
            env.status = match self.practise(env, samples, allowance) {
                Ok(()) => {
                    Status::Paused(f64::from(self.state.practised) / f64::from(settings.practice))
                }
                Err(cause) => Status::Failed(cause.to_owned()),
            };
            return Ok(());
        }
        if settings.agent.learner.has_table() && env.left() > 0 {
            let share = self.find_lines(env)?;
            if share < 1.0 {
                env.status = Status::Paused(share);
                return Ok(());
            }
        }
        self.learner.end_epoch(env);
        self.state.practised = 0;
        Ok(())
    }

    /// Before any training it goes by random weights.
    fn solve(&self, search: &mut Search) -> Result<(), Halt> {
        let trained = self.state.trained.as_ref().map(|trained| &trained.network);
        search::search(search, trained.unwrap_or_else(|| Network::untrained()))
    }

    fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        codec::encode(&(&self.learner, &self.state), &mut bytes);
        bytes
    }

    fn snapshot(&self) -> Snapshot {
        let copy = self.clone();
        Box::new(move || copy.save())
    }

    fn load(&mut self, mut bytes: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        self.learner = TableLearner::load(&mut bytes)?;
        self.state = codec::decode_all(bytes)?;
        if !self.state.practice.as_ref().is_none_or(Practice::is_sane) {
            return Err("its practice is impossible".into());
        }
        Ok(())
    }

    fn learners(parts: Learner) -> Vec<(&'static str, u32)> {
        let model = parts.has_model().then_some(("policy learner", 1));
        model.into_iter().chain(parts.has_table().then_some(table_learner::REVISION)).collect()
    }

    /// Of several networks, the first is kept. Practice starts afresh.
    fn inherit(&mut self, source: &Source, task: &Task) -> Result<Inherited, Error> {
        let (inherited, rest) = self.learner.inherit(source, task, Self::NAME)?;
        if let Some(bytes) = rest {
            let other: PolicyState =
                codec::decode_all(bytes).map_err(|cause| unloadable(Self::NAME, cause))?;
            self.state.trained = self.state.trained.take().or(other.trained);
            self.state.memory.merge(&other.memory);
            self.state.memory.keep_within(task.settings.table_limit as usize);
        }
        Ok(inherited)
    }

    fn evaluator(&self, task: &Task, rules: Rules) -> Evaluator<'_> {
        Evaluator { table: self.learner.guide(task, rules), ..Evaluator::plain(task.heuristic) }
    }

    fn note_measured(&mut self, task: &Task, solution: &Solution) {
        self.learner.turn_to(task.rules);
        self.learner.note_measured(task, solution);
    }

    fn table(&self) -> Option<&Table> {
        Some(&self.learner.table)
    }

    fn opinion(&self, rules: Rules, position: Position) -> Option<Opinion> {
        let (network, arch) = (&self.state.trained.as_ref()?.network, Arch::new());
        let activations = network.forward(arch, &View::new(rules, position));
        let mut moves = network.score_moves(arch, &activations);
        moves.sort_by(|a, b| b.score.total_cmp(&a.score));
        let odds = |score: f32| libm::expf(score - moves[0].score);
        let all: f32 = moves.iter().map(|scored| odds(scored.score)).sum();
        let ranking = moves.iter().map(|scored| (scored.white, odds(scored.score) / all)).collect();
        Some(Opinion { moves_to_mate: activations.moves_to_mate(), ranking })
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let model = self.state.trained.as_ref().map_or_else(
            || "no network yet".to_owned(),
            |TrainedNetwork { network, samples }| {
                let weights = counted(network.weight_count() as u64, "weights");
                format!("a network of {weights}, from {}", counted(*samples, "samples"))
            },
        );
        let kept = self.state.memory.len() as u64;
        let memory = (kept > 0).then(|| ("replay memory", counted(kept, "positions")));
        [("model", model)].into_iter().chain(memory).collect()
    }
}

impl PolicyAgent {
    /// The samples to practise next, and the positions that they may cost. There are none once this
    /// epoch's practice is over.
    fn next_step(&self, env: &Env) -> Option<(u32, u64)> {
        let settings = &env.task().settings;
        let (samples, kept_back) = match env.epoch_cost() {
            None => (settings.practice, 0),
            Some(cost) if settings.agent.learner.has_table() => {
                (u32::MAX, cost / COST_PER_TABLE_POSITION)
            }
            Some(_) => (u32::MAX, 0),
        };
        let samples = samples.saturating_sub(self.state.practised).min(SAMPLES_PER_STEP);
        let allowance = env.left().saturating_sub(kept_back);
        (settings.agent.learner.has_model() && samples > 0 && allowance > 0)
            .then_some((samples, allowance))
    }

    fn practise(
        &mut self,
        env: &mut Env,
        samples: u32,
        allowance: u64,
    ) -> Result<(), &'static str> {
        let (task, spent) = (env.task(), env.spent());
        let (seed, replay) = (task.seed, task.settings.replay as f32);
        let PolicyState { trained, practice, practised, memory } = &mut self.state;
        let trained = trained
            .get_or_insert_with(|| TrainedNetwork { network: Network::random(seed), samples: 0 });
        let practice = practice.get_or_insert_with(|| Practice::new(trained));
        let curriculum = &Curriculum::new(task);
        let lesson = Lesson { arch: Arch::new(), params: self.params, curriculum, seed, replay };
        let taken = practice.step(lesson, env, samples, allowance, trained, memory)?;
        *practised += taken;
        memory.keep_within(task.settings.table_limit as usize);

        // With nothing left to pay for, an allowance would never be spent.
        let (paid, fresh) = (env.spent() - spent, taken as f32 * (1.0 - replay));
        if env.epoch_cost().is_some() && paid as f32 * SAMPLES_PER_LAST_MOVE <= fresh {
            *practised = u32::MAX;
        }
        Ok(())
    }

    /// Gives the table the lines that the network finds by itself for the next batch, where it might
    /// have longer ones. Returns the share of the problems that is done.
    fn find_lines(&mut self, env: &mut Env) -> Result<f64, Halt> {
        let mut batch = self.learner.next_batch(env);
        let found = env.share_out(env.left(), &mut batch, |&mut (start, _), env| {
            let is_proved = self.learner.is_proved(start);
            let mut entries =
                if is_proved { Vec::new() } else { table_learner::find_line(self, env, start) };
            entries.push((start.key(), Entry::START));
            entries
        });
        if env.is_stopped() {
            return Err(Halt::Interrupted);
        }
        Ok(self.learner.absorb(env.task(), found.iter().map(Vec::as_slice)))
    }
}
