//! The table's agent. It searches the training problems again and again, keeps the mates and bounds
//! that it finds in a table, and fits a correction of the heuristic to the searches' backed-up values.

mod backup;
pub(super) mod learner;

use self::backup::{BackedUpValue, back_up};
use self::learner::{TableLearner, Updates};
use super::any::{AnyAgent, Batch, Description, Progress, Setup, read_params, solve_in_parallel};
use super::state::{AgentState, Learnt};
use crate::Params;
use crate::endgame::search::experience::{Entry, Model, Role, Sample};
use crate::endgame::search::{Arena, Evaluator, Goal, Stop};
use crate::endgame::{
    Env, Error, Heuristic, Position, Problem, Rules, SearchSettings, Size, Solution, Strategy, Turn,
};

/// While no mate is known any will do, and a greedier search reaches further.
const GREED_WITHOUT_MATE: f64 = 3.0;

pub(super) struct TableAgent<'a>(TableLearner<'a>);

impl<'a> TableAgent<'a> {
    pub(super) fn new(setup: Setup<'a>, params: &Params, learnt: Learnt) -> Result<Self, Error> {
        read_params(setup.strategy().name(), &[], params, |_| Ok(()))?;
        Ok(Self(TableLearner::new(setup, learnt)))
    }

    /// A model can always practise, but a table has nothing to add to proofs.
    fn has_learnt_all(&self, problems: &[Problem]) -> bool {
        !self.0.parts().has_model() && problems.iter().all(|it| self.0.is_proved(it.position))
    }
}

impl AnyAgent for TableAgent<'_> {
    fn learn(&mut self, env: &mut Env) -> Result<Progress, Error> {
        if self.0.parts().has_model() {
            self.0.learnt.experience.prepare_model(self.0.setup.heuristic);
        }
        let Some(share) = self.0.search_batch(env, study) else { return Ok(Progress::Interrupted) };
        let is_last_round = || env.epoch_cost().is_none() || self.has_learnt_all(env.problems());
        if env.left() > 0 && (share < 1.0 || !is_last_round()) {
            return Ok(Progress::Saved(share));
        }
        self.0.end_epoch(env);
        Ok(Progress::Complete)
    }

    fn solve<'p>(&self, arena: &Arena, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        solve_in_parallel(self, arena, problems, stop, |search| self.0.run_strategy(search))
    }

    fn save(&self) -> AgentState<'_> {
        self.0.save()
    }

    fn describe(&self) -> Description {
        const NO_PRACTICE: &str = "only --strategy policy practises on samples";
        let (mut description, heuristic) =
            (self.0.describe(("model learner", 2)), self.0.setup.heuristic);
        description
            .unused
            .extend(["practice", "practice-sizes", "replay"].map(|key| (key, NO_PRACTICE)));
        if !self.0.parts().has_table() {
            description.unused.push(("table-limit", "--learner model keeps no table"));
        }
        description.caveat = self.0.learnt.experience.is_outdated_for(heuristic).then_some(
            "its model was made for another heuristic and needs training again; its table is kept",
        );
        description
    }

    fn evaluator(&self, rules: Rules) -> Evaluator<'_> {
        Evaluator { network: None, ..self.0.evaluator(self.0.parts(), rules) }
    }

    fn note_measured(&mut self, solution: &Solution) {
        self.0.note_measured(solution);
    }
}

/// Spends the budget on `start`, going on after the first mate to look for a shorter one. `weight`
/// varies from round to round, so that no search merely repeats the last.
fn study(learner: &TableLearner, env: &mut Env, start: Position, weight: f64) -> Updates {
    let Setup { heuristic, settings, .. } = learner.setup;
    let mut evaluator = learner.evaluator(learner.parts(), env.rules());
    let (model, has_table) = (evaluator.model, evaluator.table.is_some());
    let known = evaluator.table.and_then(|table| table.get(start.key()));

    // Once a mate is proved shortest the table has nothing to gain, but the model can still
    // practise: without the table's answers, and on all that the budget reaches.
    let is_practice = known.is_some_and(Entry::is_proved) && model.is_some();
    if is_practice {
        evaluator.table = None;
    }
    let is_first = has_table && known.is_none_or(|entry| entry.role != Role::Start);
    let a_star =
        |weight| (Strategy::AStar.algorithm(), SearchSettings { weight, ..settings.search });
    let (strategy, settings) = match known {
        Some(entry) if entry.has_mate() => a_star(weight),
        _ if is_first => (learner.setup.strategy(), settings.search),
        _ if has_table => a_star(weight * GREED_WITHOUT_MATE),
        _ => a_star(weight),
    };

    // Keeping the mate that is found without experience means that training never does worse.
    let untrained = is_first.then(|| learner.find_line(env, start, Evaluator::plain(heuristic)));
    let mut updates = untrained.unwrap_or_default();
    let (values, line) = env.search(start, evaluator, |search| {
        search.aim_at(if is_practice { Goal::Everything } else { Goal::ShortestMate });
        // Whatever ends the search, all that it has generated is true.
        let _ = strategy.search(search, &settings);
        (back_up(search.graph()), has_table.then(|| search.line().unwrap_or_default()))
    });

    if let Some(line) = line {
        updates.entries.extend(values.iter().map(|value| (value.key, value.entry)));
        // A line of moves that were tried singly is not among those.
        updates.entries.extend(Entry::along(&Turn::line(&line)));
        updates.entries.push((start.key(), Entry::START));
    }
    if let Some(model) = model {
        // The start comes last: it rests on the most search, and so gets the last word.
        let sample = |value| sample(model, heuristic, start.size(), value);
        updates.samples.extend(values.iter().rev().filter_map(sample));
    }
    updates
}

fn sample(
    model: &Model,
    heuristic: &dyn Heuristic,
    size: Size,
    value: &BackedUpValue,
) -> Option<Sample> {
    let position = Position::trusted(size, value.key);
    let Entry { at_least, mate_in, .. } = value.entry;
    let moves = value.estimate.max(at_least.into()).min(mate_in.into());
    let correction = moves - heuristic.estimate(position);
    (value.estimate.is_finite() && correction.is_finite())
        .then(|| model.sample(position, correction))
}
