//! The search that training makes for one problem, and what it teaches.

use super::backup::{BackedUpValue, back_up};
use super::logged::entries_along;
use crate::endgame::experience::{Entry, Model, Role, Sample};
use crate::endgame::rules::Key;
use crate::endgame::search::Goal;
use crate::endgame::{
    Experience, Game, Heuristic, Learner, Position, Search, SearchSettings, SearchStrategy,
    Solution, Solver, Strategy, Turn,
};

/// While no mate is known any will do, and a greedier search reaches further.
const GREED_WITHOUT_MATE: f64 = 3.0;

/// What one search adds to the experience.
#[derive(Default)]
pub(super) struct Updates {
    pub entries: Vec<(Key, Entry)>,
    pub samples: Vec<Sample>,
    pub generated: u32,
}

impl Updates {
    fn of(solution: &Solution) -> Self {
        let entries = entries_along(&solution.line()).collect();
        Self { entries, samples: Vec::new(), generated: solution.generated }
    }
}

/// Searches problems against experience that stays frozen meanwhile.
pub(super) struct TrainingSearch<'a, H> {
    pub game: &'a Game,
    pub settings: SearchSettings,
    pub heuristic: &'a H,
    pub strategy: &'a dyn SearchStrategy,
    pub experience: &'a Experience,
}

impl<'a, H: Heuristic> TrainingSearch<'a, H> {
    /// Spends the budget on `start`, going on after the first mate to look for a shorter one.
    /// `weight` varies from epoch to epoch, so that no search merely repeats the last.
    pub(super) fn run(
        &self,
        start: Position,
        weight: f64,
        abandoned: impl Fn() -> bool,
    ) -> Updates {
        let mut evaluator = self.solver(Some(self.experience)).evaluator();
        let (model, has_table) = (evaluator.model, evaluator.table.is_some());
        let known = evaluator.table.and_then(|table| table.get(start.key()));

        // Once a mate is proved shortest the table has nothing to gain, but the model can still
        // practise: without the table's answers, and on all that the budget reaches.
        let practice = known.is_some_and(Entry::is_proved) && model.is_some();
        if practice {
            evaluator.table = None;
        }
        let is_first = has_table && known.is_none_or(|entry| entry.role != Role::Start);
        let a_star =
            |weight| (Strategy::AStar.algorithm(), SearchSettings { weight, ..self.settings });
        let (strategy, settings) = match known {
            Some(entry) if entry.has_mate() => a_star(weight),
            _ if is_first => (self.strategy, self.settings),
            _ if has_table => a_star(weight * GREED_WITHOUT_MATE),
            _ => a_star(weight),
        };

        let mut updates =
            if is_first { self.untrained(start, &abandoned) } else { Updates::default() };
        let goal = if practice { Goal::Everything } else { Goal::ShortestMate };
        let mut search = Search::new(self.game, evaluator, settings.budget, start)
            .aiming_at(goal)
            .until(&abandoned);
        // Whatever ends the search, all that it has generated is true.
        let _ = strategy.search(&mut search, &settings);

        let values = back_up(search.graph());
        updates.generated += search.generated();
        if has_table {
            updates.entries.extend(values.iter().map(|value| (value.key, value.entry)));
            // A line of moves that were tried singly is not among those.
            updates.entries.extend(entries_along(&Turn::line(&search.line().unwrap_or_default())));
            updates.entries.push((start.key(), Entry::START));
        }
        if let Some(model) = model {
            // The start comes last: it rests on the most search, and so gets the last word.
            let samples = values.iter().rev().filter_map(|value| self.sample(model, value));
            updates.samples.extend(samples);
        }
        updates
    }

    fn solver(&self, experience: Option<&'a Experience>) -> Solver<'a, H> {
        Solver::assemble(self.game, self.settings, self.heuristic, Some(self.strategy), experience)
    }

    /// The mate that is found without experience. Keeping it means that training never does worse.
    fn untrained(&self, start: Position, abandoned: impl Fn() -> bool) -> Updates {
        Updates::of(&self.solver(None).solve_until(start, abandoned))
    }

    /// The line that the network finds by itself, where the table might have a longer one.
    pub(super) fn replay(&self, start: Position, abandoned: impl Fn() -> bool) -> Updates {
        let mut updates = Updates::default();
        if !self.experience.table().get(start.key()).is_some_and(Entry::is_proved) {
            let has_model = self.settings.learner.has_model();
            let settings = SearchSettings { learner: Learner::Model, ..self.settings };
            let solver = Self { settings, ..*self }.solver(has_model.then_some(self.experience));
            updates = Updates::of(&solver.solve_until(start, abandoned));
        }
        updates.entries.push((start.key(), Entry::START));
        updates
    }

    fn sample(&self, model: &Model, value: &BackedUpValue) -> Option<Sample> {
        let position = Position::trusted(self.game.rules().size, value.key);
        let Entry { at_least, mate_in, .. } = value.entry;
        let moves = value.estimate.max(at_least.into()).min(mate_in.into());
        let correction = moves - self.heuristic.estimate(position);
        (value.estimate.is_finite() && correction.is_finite())
            .then(|| model.sample(position, correction))
    }
}
