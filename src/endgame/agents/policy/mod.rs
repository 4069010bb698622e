//! The policy's agent. It trains a network by approximate value iteration on its own counted tries,
//! and may keep the network's line for each training problem in the table.

mod actor;
mod curriculum;
mod practice;
mod replay;

use pulp::Arch;

use self::curriculum::Curriculum;
use self::practice::{Lesson, PolicyParams, SAMPLES_PER_STEP};
pub(crate) use self::practice::{Practice, StoredPractice};
pub(crate) use self::replay::ReplayMemory;
use super::any::{AnyAgent, Batch, Description, Progress, Setup, read_params, solve_in_parallel};
use super::state::{AgentState, Learnt};
use super::table::learner::{TableLearner, Updates};
use crate::Params;
use crate::endgame::search::experience::Entry;
use crate::endgame::search::network::Network;
use crate::endgame::search::{Arena, Evaluator, Stop, Task};
use crate::endgame::{Env, Error, Learner, Position, Problem, Rules, Solution, TrainingSettings};

/// Under `--epoch-cost`, one position in so many is kept back for the table's lines.
const COST_PER_TABLE_POSITION: u64 = 25;
/// Nothing is left to pay for once so many fresh samples find no more than one new move.
const SAMPLES_PER_LAST_MOVE: f32 = 50.0;

pub(super) struct PolicyAgent<'a> {
    table: TableLearner<'a>,
    params: PolicyParams,
    curriculum: Curriculum,
}

impl<'a> PolicyAgent<'a> {
    pub(super) fn new(
        task: &Task,
        setup: Setup<'a>,
        params: &Params,
        learnt: Learnt,
    ) -> Result<Self, Error> {
        let read = |params: &_| PolicyParams::read(params, setup.settings.replay);
        let params = read_params("the policy", PolicyParams::NAMES, params, read)?;
        let curriculum = Curriculum::new(task, &setup.settings);
        Ok(Self { table: TableLearner::new(setup, learnt), params, curriculum })
    }

    /// The samples to practise next, and the positions that they may cost. There are none once this
    /// epoch's practice is over.
    fn next_step(&self, env: &Env) -> Option<(u32, u64)> {
        let (parts, practised) = (self.table.parts(), self.table.learnt.practised);
        let (samples, kept_back) = match env.epoch_cost() {
            None => (self.table.setup.settings.practice, 0),
            Some(cost) if parts.has_table() => (u32::MAX, cost / COST_PER_TABLE_POSITION),
            Some(_) => (u32::MAX, 0),
        };
        let samples = samples.saturating_sub(practised).min(SAMPLES_PER_STEP);
        let allowance = env.left().saturating_sub(kept_back);
        (parts.has_model() && samples > 0 && allowance > 0).then_some((samples, allowance))
    }

    fn practise(&mut self, env: &mut Env, samples: u32, allowance: u64) -> Result<(), Error> {
        let TrainingSettings { seed, replay, table_limit, .. } = self.table.setup.settings;
        let (replay, spent) = (replay as f32, env.spent());
        let Learnt { experience, practice, practised, memory, .. } = &mut self.table.learnt;
        let trained = experience.network_mut(seed);
        let practice = practice.get_or_insert_with(|| Practice::new(trained));
        let Self { params, curriculum, .. } = self;
        let lesson = Lesson { arch: Arch::new(), params: *params, curriculum, seed, replay };
        let taken = practice.step(lesson, env, samples, allowance, trained, memory)?;
        *practised += taken;
        memory.keep_within(table_limit as usize);
        // With nothing left to pay for, an allowance would never be spent.
        let (paid, fresh) = (env.spent() - spent, taken as f32 * (1.0 - replay));
        if env.epoch_cost().is_some() && paid as f32 * SAMPLES_PER_LAST_MOVE <= fresh {
            *practised = u32::MAX;
        }
        Ok(())
    }
}

impl AnyAgent for PolicyAgent<'_> {
    fn learn(&mut self, env: &mut Env) -> Result<Progress, Error> {
        if let Some((samples, allowance)) = self.next_step(env) {
            self.practise(env, samples, allowance)?;
            let due = self.table.setup.settings.practice;
            return Ok(Progress::Saved(f64::from(self.table.learnt.practised) / f64::from(due)));
        }
        if self.table.parts().has_table() && env.left() > 0 {
            match self.table.search_batch(env, find_line) {
                None => return Ok(Progress::Interrupted),
                Some(share @ ..1.0) => return Ok(Progress::Saved(share)),
                Some(_) => {}
            }
        }
        self.table.end_epoch(env);
        self.table.learnt.practised = 0;
        Ok(Progress::Complete)
    }

    fn solve<'p>(&self, arena: &Arena, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        solve_in_parallel(self, arena, problems, stop, |search| self.table.run_strategy(search))
    }

    fn save(&self) -> AgentState<'_> {
        self.table.save()
    }

    fn describe(&self) -> Description {
        const NO_NETWORK: &str = "--learner table trains no network";
        let (Setup { settings, strategy, .. }, parts) = (self.table.setup, self.table.parts());
        let keeps_positions = parts.has_table() || settings.replay > 0.0;
        let ignored = [
            (strategy.is_none(), "heuristic", "the policy goes by its network alone"),
            (settings.epoch_cost.is_some(), "practice", "--epoch-cost sets the length of an epoch"),
            (!parts.has_model(), "practice", NO_NETWORK),
            (!parts.has_model(), "practice-sizes", NO_NETWORK),
            (!parts.has_model(), "replay", NO_NETWORK),
            (!keeps_positions, "table-limit", "--learner model keeps no table"),
        ];
        let mut description = self.table.describe(("policy learner", 1));
        let ignored = ignored.into_iter().filter(|&(applies, ..)| applies);
        description.unused.extend(ignored.map(|(_, key, reason)| (key, reason)));
        Description { uses_network: true, ..description }
    }

    fn evaluator(&self, rules: Rules) -> Evaluator<'_> {
        let evaluator = self.table.evaluator(self.table.parts(), rules);
        Evaluator { network: evaluator.network.or_else(|| Some(Network::untrained())), ..evaluator }
    }

    fn note_measured(&mut self, solution: &Solution) {
        self.table.note_measured(solution);
    }
}

/// The line that the network finds by itself, where the table might have a longer one.
fn find_line(table: &TableLearner, env: &mut Env, start: Position, _weight: f64) -> Updates {
    let evaluator = if table.parts().has_model() {
        table.evaluator(Learner::Model, env.rules())
    } else {
        Evaluator::plain(table.setup.heuristic)
    };
    let found = (!table.is_proved(start)).then(|| table.find_line(env, start, evaluator));
    let mut updates = found.unwrap_or_default();
    updates.entries.push((start.key(), Entry::START));
    updates
}
