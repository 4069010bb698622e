//! The table, as the part that both built-in agents hold. It goes round the training problems in
//! batches, which are searched against frozen experience, and merges what was found in their order.

use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::agent::{Agent, Inherited, Source, unloadable};
use super::env::{Env, Task};
use crate::codec;
use crate::endgame::rules::{Key, Position, Rules, StoredRules};
use crate::endgame::search::{Entry, Evaluator, Role, Solution, Table};
use crate::endgame::settings::POLICY;
use crate::harness::Error;

/// The name of the agent that wraps a search strategy.
pub(crate) const SEARCHER: &str = "a search strategy";
pub(crate) const REVISION: (&str, u32) = ("table learner", 3);

/// The weights of A* in training. Low ones prove bounds; high ones reach far mates.
const TRAINING_WEIGHTS: Range<f64> = 0.5..1.5;
/// Larger batches use more threads; smaller ones learn from fresher experience.
const LARGEST_BATCH: u64 = 32;
/// Keeps the time and memory of a batch bounded when the budget is large.
const POSITIONS_PER_BATCH: u64 = 4_000_000;
const SEARCHES_PER_PROBLEM: u64 = 2;

/// The state of both agents begins with this. It is a format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TableLearner {
    #[serde(with = "StoredRules")]
    pub rules: Rules,
    pub table: Table,
    /// A round searches every problem once, and is an epoch unless `--epoch-cost` says otherwise.
    /// With the seed, these two are the whole state of the rounds' random numbers.
    rounds: u32,
    /// The problems searched in the round after those.
    searched: u32,
    /// Since the last epoch ended.
    measured: Vec<MeasuredMate>,
    /// Each problem of the round under way by its index, with the weight to search it with.
    #[serde(skip)]
    schedule: Vec<(usize, f64)>,
}

impl TableLearner {
    /// Takes one off the start of `bytes`, and checks that none of its values can cause a panic.
    pub(crate) fn load(bytes: &mut &[u8]) -> Result<Self, String> {
        let learner: Self = codec::decode(bytes)?;
        let lines = learner.measured.iter().map(|mate| &mate.line[..]);
        if !learner.table.is_sound(learner.rules, lines) {
            return Err("its table holds an impossible entry".to_owned());
        }
        Ok(learner)
    }

    /// Readies it for a game of `rules`, and says whether that has left it blank.
    pub(crate) fn turn_to(&mut self, rules: Rules) -> bool {
        let is_other_game = self.rules != rules;
        if is_other_game {
            *self = Self { rules, ..Self::default() };
        }
        is_other_game
    }

    /// The table, if `task` uses it under `rules`.
    pub(crate) fn guide(&self, task: &Task, rules: Rules) -> Option<&Table> {
        (task.settings.agent.learner.has_table() && self.rules == rules).then_some(&self.table)
    }

    /// Adds the table of `source` for the agent `heir`. Returns the rest of the source's state too,
    /// if that is of the same agent.
    pub(crate) fn inherit<'a>(
        &mut self,
        source: &Source<'a>,
        task: &Task,
        heir: &str,
    ) -> Result<(Inherited, Option<&'a [u8]>), Error> {
        // A network serves every board.
        if source.agent == SEARCHER && source.rules != task.rules {
            return Err(source.misfit(task.rules));
        }
        self.turn_to(task.rules);
        let (mut inherited, mut rest) = (Inherited::default(), source.state);
        if !source.is_of(&[SEARCHER, POLICY], heir)? {
            return Ok((inherited, None));
        }
        let mut other = Self::load(&mut rest).map_err(|cause| unloadable(source.agent, cause))?;
        if other.rules == self.rules {
            if source.is_merged {
                // It played these with the help of its model, which the merged run may not get.
                inherited.cost = other.keep_measured_mates();
            }
            self.merge(other.table, task);
        } else if other.table.len() > 0 {
            inherited
                .caveats
                .push("its network is carried over to this board, but a table stays with its own");
        }
        if source.agent != heir && task.settings.agent.learner.has_model() {
            inherited.caveats.push(
                "the policy and the other strategies share no model, so only a table passes between them",
            );
        }
        Ok((inherited, (source.agent == heir).then_some(rest)))
    }

    fn merge(&mut self, other: Table, task: &Task) {
        if self.table.len() == 0 {
            self.table = other;
            return;
        }
        self.table.learn_all(other.sorted().into_iter());
        self.table.consolidate();
        self.table.keep_within(task.settings.table_limit as usize);
    }

    /// Puts the measured mates into the table as trained lines, and returns what they had cost.
    fn keep_measured_mates(&mut self) -> u64 {
        for MeasuredMate { line, .. } in &self.measured {
            self.table.learn_all(Entry::along(line).chain([(line[0], Entry::START)]));
        }
        self.measured.drain(..).map(|mate| u64::from(mate.generated)).sum()
    }

    /// The starts to search next, each with a weight that varies from round to round.
    pub(crate) fn next_batch(&mut self, env: &Env) -> Vec<(Position, f64)> {
        let Task { problems, seed, settings, .. } = env.task();
        if self.schedule.is_empty() {
            self.schedule = schedule(*seed, self.rounds, problems.len());
        }
        // Near the end of the allowance batches shrink, so that just the last search is cut short.
        let budget = u64::from(settings.search.budget);
        let affordable = env.left() / (SEARCHES_PER_PROBLEM * budget);
        let size = (POSITIONS_PER_BATCH / budget).min(affordable).clamp(1, LARGEST_BATCH);
        let waiting = self.schedule.iter().skip(self.searched as usize);
        waiting
            .take(size as usize)
            .map(|&(index, weight)| (problems[index].position, weight))
            .collect()
    }

    /// Learns what was `found` for each start of that batch. Returns the share of the round that is done.
    pub(crate) fn absorb<'a>(
        &mut self,
        task: &Task,
        found: impl Iterator<Item = &'a [(Key, Entry)]>,
    ) -> f64 {
        for entries in found {
            self.table.learn_all(entries.iter().copied());
            self.searched += 1;
        }
        self.table.keep_within(task.settings.table_limit as usize);
        let share = f64::from(self.searched) / task.problems.len() as f64;
        if share >= 1.0 {
            (self.rounds, self.searched) = (self.rounds.wrapping_add(1), 0);
            self.schedule.clear();
        }
        share
    }

    /// Brings the table up to date, and pays for the measured mates that it takes over. It takes
    /// none under `--epoch-cost`, as nothing bounds what they cost.
    pub(crate) fn end_epoch(&mut self, env: &mut Env) {
        let Self { table, measured, .. } = self;
        table.consolidate();
        measured.retain(|mate| env.epoch_cost().is_none() && mate.improves(table));
        if !measured.is_empty() {
            table.learn_all(measured.iter().flat_map(|mate| Entry::along(&mate.line)));
            table.keep_within(env.task().settings.table_limit as usize);
            table.consolidate();
        }
        env.charge(measured.drain(..).map(|mate| u64::from(mate.generated)).sum());
    }

    /// Notes the mate of `solution`, unless the table will always have one as short.
    pub(crate) fn note_measured(&mut self, task: &Task, solution: &Solution) {
        let mate = MeasuredMate { line: solution.line(), generated: solution.generated };
        let Some(&start) = mate.line.first().filter(|_| task.settings.agent.learner.has_table())
        else {
            return;
        };
        let is_kept = self.table.get(start).is_some_and(|start| start.role == Role::Start);
        if !is_kept || mate.improves(&self.table) {
            self.measured.push(mate);
        }
    }

    pub(crate) fn is_proved(&self, start: Position) -> bool {
        self.table.get(start.key()).is_some_and(Entry::is_proved)
    }
}

/// What a table can keep of the mate that `agent` finds from `start` without a table or a correction.
pub(crate) fn find_line(agent: &impl Agent, env: &mut Env, start: Position) -> Vec<(Key, Entry)> {
    let solution = env.search(start, Evaluator::plain(env.task().heuristic), |search| {
        let ended = agent.solve(search);
        search.finish(ended)
    });
    Entry::along(&solution.line()).collect()
}

/// A mate that was reported for a training problem, and that the table must not fall behind.
///
/// A problem may be mated when it is measured, with the model's help, while training's own search
/// finds a longer mate or none. The next epoch therefore ends by keeping any such mate that it has
/// not matched.
#[derive(Clone, Serialize, Deserialize)]
struct MeasuredMate {
    /// The start, the position after each reply, and last the mate.
    line: Vec<Key>,
    /// What it cost to find.
    generated: u32,
}

impl MeasuredMate {
    fn improves(&self, table: &Table) -> bool {
        let moves = self.line.len() - 1;
        table.get(self.line[0]).is_none_or(|start| moves < usize::from(start.mate_in))
    }
}

/// Every problem once, in an order that depends on the seed and the round alone.
fn schedule(seed: u64, round: u32, problems: usize) -> Vec<(usize, f64)> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(xxh3_64_with_seed(&round.to_le_bytes(), seed));
    let mut schedule: Vec<_> =
        (0..problems).map(|index| (index, rng.random_range(TRAINING_WEIGHTS))).collect();
    schedule.shuffle(&mut rng);
    schedule
}
