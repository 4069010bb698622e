//! The part that both built-in agents share: it goes round the training problems, searches them in
//! batches against frozen experience, and merges what the searches found in their order.

use std::borrow::Cow;
use std::ops::Range;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::endgame::agents::any::{Description, Setup};
use crate::endgame::agents::state::{AgentState, Cursor, Learnt, MeasuredMate};
use crate::endgame::rules::Key;
use crate::endgame::search::Evaluator;
use crate::endgame::search::experience::{Entry, Sample};
use crate::endgame::{Env, Halt, Learner, Position, Rules, Search, Solution, Strategy};

/// The weights of A* in training. Low ones prove bounds; high ones reach far mates.
const TRAINING_WEIGHTS: Range<f64> = 0.5..1.5;
/// Larger batches use more threads; smaller ones learn from fresher experience.
const LARGEST_BATCH: u64 = 32;
/// Keeps the time and memory of a batch bounded when the budget is large.
const POSITIONS_PER_BATCH: u64 = 4_000_000;
const SEARCHES_PER_PROBLEM: u64 = 2;

/// What the searches of one problem add to the experience.
#[derive(Default)]
pub(crate) struct Updates {
    pub entries: Vec<(Key, Entry)>,
    pub samples: Vec<Sample>,
}

pub(crate) struct TableLearner<'a> {
    pub setup: Setup<'a>,
    pub learnt: Learnt,
    /// Each problem of the round under way by its index, with the weight to search it with.
    schedule: Vec<(usize, f64)>,
}

impl<'a> TableLearner<'a> {
    pub(crate) const fn new(setup: Setup<'a>, learnt: Learnt) -> Self {
        Self { setup, learnt, schedule: Vec::new() }
    }

    /// The parts of the experience that are learnt and used.
    pub(crate) const fn parts(&self) -> Learner {
        self.setup.settings.search.learner
    }

    pub(crate) fn evaluator(&self, parts: Learner, rules: Rules) -> Evaluator<'_> {
        Evaluator::plain(self.setup.heuristic).with(&self.learnt.experience, parts, rules)
    }

    pub(crate) fn run_strategy(&self, search: &mut Search) -> Result<(), Halt> {
        self.setup.strategy().search(search, &self.setup.settings.search)
    }

    /// What the table can keep of the mate that the strategy finds with `evaluator`.
    pub(crate) fn find_line(
        &self,
        env: &mut Env,
        start: Position,
        evaluator: Evaluator,
    ) -> Updates {
        let solution = env.search(start, evaluator, |search| {
            let ended = self.run_strategy(search);
            search.finish(ended)
        });
        Updates { entries: Entry::along(&solution.line()).collect(), samples: Vec::new() }
    }

    /// Learns from what `search` finds for each problem of the next batch, given its start and a
    /// weight. Returns the share of the round that is done, or `None` if it was interrupted.
    pub(crate) fn search_batch(
        &mut self,
        env: &mut Env,
        search: impl Fn(&Self, &mut Env, Position, f64) -> Updates + Sync,
    ) -> Option<f64> {
        let (problems, Cursor { rounds, searched }) = (env.problems(), self.learnt.cursor);
        if self.schedule.is_empty() {
            self.schedule = schedule(self.setup.settings.seed, rounds, problems.len());
        }
        // Near the end of the allowance batches shrink, so that just the last search is cut short.
        let budget = u64::from(self.setup.settings.search.budget);
        let affordable = env.left() / (SEARCHES_PER_PROBLEM * budget);
        let size = (POSITIONS_PER_BATCH / budget).min(affordable).clamp(1, LARGEST_BATCH);
        let waiting = self.schedule[searched as usize..].iter();
        let mut batch: Vec<_> = waiting.take(size as usize).collect();
        let found = env.share_out(env.left(), &mut batch, |&mut &(index, weight), env| {
            search(self, env, problems[index].position, weight)
        });
        if env.is_stopped() {
            return None;
        }
        self.absorb(&found);
        let searched = searched + found.len() as u32;
        self.learnt.cursor.searched = searched;
        if searched as usize == problems.len() {
            self.learnt.cursor = Cursor { rounds: rounds.wrapping_add(1), searched: 0 };
            self.schedule.clear();
        }
        Some(f64::from(searched) / problems.len() as f64)
    }

    fn absorb(&mut self, batch: &[Updates]) {
        let (table, model) = self.learnt.experience.parts_mut();
        let fill_table = || {
            table.learn_all(batch.iter().flat_map(|updates| &updates.entries).copied());
            table.keep_within(self.setup.settings.table_limit as usize);
        };
        let fit_model = || {
            let Some(model) = model else { return };
            for sample in batch.iter().flat_map(|updates| &updates.samples) {
                model.adjust(sample);
            }
        };
        rayon::join(fill_table, fit_model);
    }

    /// Brings the table up to date, and pays for the measured mates that it takes over. It takes
    /// none under `--epoch-cost`, as nothing bounds what they cost.
    pub(crate) fn end_epoch(&mut self, env: &mut Env) {
        let table = self.learnt.experience.parts_mut().0;
        table.consolidate();
        let mut mates = std::mem::take(&mut self.learnt.measured);
        mates.retain(|mate| env.epoch_cost().is_none() && mate.improves(table));
        if !mates.is_empty() {
            table.learn_all(mates.iter().flat_map(|mate| Entry::along(&mate.line)));
            table.keep_within(self.setup.settings.table_limit as usize);
            table.consolidate();
        }
        env.charge(mates.iter().map(|mate| u64::from(mate.generated)).sum());
    }

    pub(crate) fn note_measured(&mut self, solution: &Solution) {
        if self.parts().has_table() {
            let mate = MeasuredMate::beyond(self.learnt.experience.table(), solution);
            self.learnt.measured.extend(mate);
        }
    }

    pub(crate) fn is_proved(&self, start: Position) -> bool {
        self.learnt.experience.table().get(start.key()).is_some_and(Entry::is_proved)
    }

    pub(crate) const fn save(&self) -> AgentState<'_> {
        AgentState::Learnt(Cow::Borrowed(&self.learnt))
    }

    /// Describes the strategy, the table, and the learner of the `model` with its revision.
    pub(crate) fn describe(&self, model: (&str, u32)) -> Description {
        let (strategy, parts) = (self.setup.strategy(), self.parts());
        let revisions = [
            Some((strategy.name(), strategy.revision())),
            parts.has_model().then_some(model),
            parts.has_table().then_some(("table learner", 3)),
        ];
        let revisions = revisions.into_iter().flatten().map(|(name, number)| (name.into(), number));
        // A user's strategy may read any setting.
        let built_in = self.setup.strategy.is_none().then_some(self.setup.settings.search.strategy);
        let is_not = |strategy| built_in.is_some_and(|built_in| built_in != strategy);
        let unused = [
            is_not(Strategy::AStar).then_some(("weight", "only --strategy astar has a weight")),
            is_not(Strategy::Beam).then_some(("beam-width", "only --strategy beam has a width")),
        ];
        Description {
            revisions: revisions.collect(),
            unused: unused.into_iter().flatten().collect(),
            ..Description::default()
        }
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
