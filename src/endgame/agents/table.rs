//! The table's agent, which wraps a search strategy. It searches the training problems again and
//! again, keeps the mates and bounds that it finds in a table, and fits a correction of the heuristic
//! to the searches' backed-up values.

use super::agent::{Agent, Inherited, Snapshot, Source, unloadable};
use super::env::{Env, Status, Task};
use super::table_learner::{self, SEARCHER, TableLearner};
use crate::endgame::rules::{Key, Position, Rules, Size};
use crate::endgame::search::{
    Entry, Evaluator, Goal, Graph, Halt, Model, NodeId, Role, Sample, Search, SearchSettings,
    SearchStrategy, Solution, StoredModel, Strategy, Table, Turn,
};
use crate::endgame::settings::Learner;
use crate::harness::Error;
use crate::harness::numbers::counted;
use crate::{ParamError, Params, codec};

/// While no mate is known any will do, and a greedier search reaches further.
const GREED_WITHOUT_MATE: f64 = 3.0;

#[derive(Clone)]
pub(super) struct TableAgent {
    strategy: &'static dyn SearchStrategy,
    settings: SearchSettings,
    learner: TableLearner,
    model: Option<Model>,
}

/// What the searches of one problem add to the experience.
#[derive(Default)]
struct Updates {
    entries: Vec<(Key, Entry)>,
    samples: Vec<Sample>,
}

impl Agent for TableAgent {
    const NAME: &str = SEARCHER;
    const PAUSES: bool = true;

    fn new(_: &Params) -> Result<Self, ParamError> {
        Ok(Self::wrapping(&Strategy::AStar, SearchSettings::default()))
    }

    /// One batch of problems.
    fn learn(&mut self, env: &mut Env) -> Result<(), Halt> {
        let task = env.task();
        self.turn_to(task.rules);
        let has_model = task.settings.agent.learner.has_model();
        if has_model && !self.model.as_ref().is_some_and(|model| model.corrects(task.heuristic)) {
            self.model = Some(Model::new(task.rules, task.heuristic));
        }

        let mut batch = self.learner.next_batch(env);
        let found = env.share_out(env.left(), &mut batch, |&mut (start, weight), env| {
            self.study(env, start, weight)
        });
        if env.is_stopped() {
            return Err(Halt::Interrupted);
        }
        let fill_table =
            || self.learner.absorb(task, found.iter().map(|updates| &updates.entries[..]));
        let fit_model = || {
            let Some(model) = &mut self.model else { return (0.0, 0) };
            let samples = found.iter().flat_map(|updates| &updates.samples);
            samples.fold((0.0, 0), |(loss, count), sample| (loss + model.adjust(sample), count + 1))
        };
        let (share, (loss, samples)) = rayon::join(fill_table, fit_model);
        env.metrics.add("loss", loss, samples);

        // A model can always practise, but a table has nothing to add to proofs.
        let has_learnt_all = |learner: &TableLearner| {
            !has_model && task.problems.iter().all(|problem| learner.is_proved(problem.position))
        };
        if env.left() > 0
            && (share < 1.0 || (env.epoch_cost().is_some() && !has_learnt_all(&self.learner)))
        {
            env.status = Status::Paused(share);
            return Ok(());
        }
        self.learner.end_epoch(env);
        if has_learnt_all(&self.learner) {
            env.status = Status::Spent;
        }
        Ok(())
    }

    fn solve(&self, search: &mut Search) -> Result<(), Halt> {
        self.strategy.search(search, &self.settings)
    }

    fn save(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        codec::encode(&(&self.learner, self.model.as_ref().map(StoredModel::from)), &mut bytes);
        bytes
    }

    fn snapshot(&self) -> Snapshot {
        let copy = self.clone();
        Box::new(move || copy.save())
    }

    fn load(&mut self, mut bytes: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        self.learner = TableLearner::load(&mut bytes)?;
        self.model = load_model(bytes, self.learner.rules)?;
        Ok(())
    }

    fn learners(parts: Learner) -> Vec<(&'static str, u32)> {
        let model = parts.has_model().then_some(("model learner", 2));
        model.into_iter().chain(parts.has_table().then_some(table_learner::REVISION)).collect()
    }

    /// Of several models, the first is kept.
    fn inherit(&mut self, source: &Source, task: &Task) -> Result<Inherited, Error> {
        let (inherited, rest) = self.learner.inherit(source, task, Self::NAME)?;
        if let Some(bytes) = rest.filter(|_| self.model.is_none()) {
            self.model =
                load_model(bytes, task.rules).map_err(|cause| unloadable(Self::NAME, cause))?;
        }
        Ok(inherited)
    }

    fn evaluator(&self, task: &Task, rules: Rules) -> Evaluator<'_> {
        let is_wanted = task.settings.agent.learner.has_model() && self.learner.rules == rules;
        let model = self.model.as_ref().filter(|model| is_wanted && model.corrects(task.heuristic));
        Evaluator { heuristic: task.heuristic, model, table: self.learner.guide(task, rules) }
    }

    fn note_measured(&mut self, task: &Task, solution: &Solution) {
        self.turn_to(task.rules);
        self.learner.note_measured(task, solution);
    }

    fn table(&self) -> Option<&Table> {
        Some(&self.learner.table)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let weights = self.model.as_ref().map_or(0, Model::trained_weights);
        vec![("model", format!("{} trained", counted(weights as u64, "weights")))]
    }

    fn caveat(&self, task: &Task) -> Option<&'static str> {
        let is_outdated = self.model.as_ref().is_some_and(|model| !model.corrects(task.heuristic));
        is_outdated.then_some(
            "its model was made for another heuristic and needs training again; its table is kept",
        )
    }
}

impl TableAgent {
    pub(super) fn wrapping(
        strategy: &'static dyn SearchStrategy,
        settings: SearchSettings,
    ) -> Self {
        Self { strategy, settings, learner: TableLearner::default(), model: None }
    }

    fn turn_to(&mut self, rules: Rules) {
        if self.learner.turn_to(rules) {
            self.model = None;
        }
    }

    /// Spends the budget on `start`, going on after the first mate to look for a shorter one. `weight`
    /// varies from round to round, so that no search merely repeats the last.
    fn study(&self, env: &mut Env, start: Position, weight: f64) -> Updates {
        let mut evaluator = self.evaluator(env.task(), env.rules());
        let (model, has_table) = (evaluator.model, evaluator.table.is_some());
        let known = evaluator.table.and_then(|table| table.get(start.key()));

        // Once a mate is proved shortest the table has nothing to gain, but the model can still
        // practise: without the table's answers, and on all that the budget reaches.
        let is_practice = known.is_some_and(Entry::is_proved) && model.is_some();
        if is_practice {
            evaluator.table = None;
        }
        let is_first = has_table && known.is_none_or(|entry| entry.role != Role::Start);
        let a_star = |weight| (&Strategy::AStar as _, SearchSettings { weight, ..self.settings });
        let (strategy, settings): (&dyn SearchStrategy, _) = match known {
            Some(entry) if entry.has_mate() => a_star(weight),
            _ if is_first => (self.strategy, self.settings),
            _ if has_table => a_star(weight * GREED_WITHOUT_MATE),
            _ => a_star(weight),
        };

        // Keeping the mate that is found without experience means that training never does worse.
        let mut updates = Updates::default();
        if is_first {
            updates.entries = table_learner::find_line(self, env, start);
        }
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
            let keys: Vec<_> = values.iter().map(|value| value.key).collect();
            let guessed = values.iter().zip(evaluator.guesses(start.size(), &keys));
            // The start comes last: it rests on the most search, and so gets the last word.
            let sample = |(value, guess)| sample(model, start.size(), value, guess);
            updates.samples.extend(guessed.rev().filter_map(sample));
        }
        updates
    }
}

fn load_model(bytes: &[u8], rules: Rules) -> Result<Option<Model>, String> {
    let stored: Option<StoredModel> = codec::decode_all(bytes)?;
    let Some(stored) = stored else { return Ok(None) };
    Ok(Some(stored.restore(rules).ok_or("its model holds an impossible weight")?))
}

fn sample(model: &Model, size: Size, value: &BackedUpValue, guess: f32) -> Option<Sample> {
    let position = Position::trusted(size, value.key);
    let Entry { at_least, mate_in, .. } = value.entry;
    let moves = value.estimate.max(at_least.into()).min(mate_in.into());
    let correction = moves - guess;
    (value.estimate.is_finite() && correction.is_finite())
        .then(|| model.sample(position, correction))
}

/// What a search says about a position whose moves it tried.
#[derive(Debug, Clone, Copy, PartialEq)]
struct BackedUpValue {
    key: Key,
    /// The shortest mate, and the lower bound that trying every move has proved.
    entry: Entry,
    /// One more than the best estimate among its successors, which are backed up in turn.
    estimate: f32,
}

impl BackedUpValue {
    const fn dead_end(key: Key) -> Self {
        Self { key, entry: Entry { at_least: u8::MAX, ..Entry::UNKNOWN }, estimate: f32::INFINITY }
    }

    /// Takes the move to `child` into account.
    #[inline]
    fn consider(&mut self, child: &Self) {
        let mate_in = child.entry.mate_in.saturating_add(1);
        if mate_in < self.entry.mate_in {
            (self.entry.mate_in, self.entry.next) = (mate_in, child.key);
        }
        self.entry.at_least = self.entry.at_least.min(child.entry.at_least.saturating_add(1));
        self.estimate = self.estimate.min(child.estimate + 1.0);
    }
}

/// The Bellman backup, which carries what a search saw at its leaves back to each position that it
/// expanded. The values are in the order of expansion.
fn back_up(graph: &Graph) -> Vec<BackedUpValue> {
    let mut values: Vec<_> = graph
        .nodes
        .iter()
        .map(|node| {
            let entry = Entry {
                mate_in: node.value.at_most,
                at_least: node.value.at_least,
                ..Entry::UNKNOWN
            };
            BackedUpValue { key: node.key, entry, estimate: node.value.estimate }
        })
        .collect();

    // Leaves never change, so each is read once. Only the moves between expanded nodes remain.
    let mut inner_moves: Vec<(NodeId, NodeId)> = Vec::new();
    for closed in graph.closed.iter().rev() {
        let node = &graph[closed.node];
        let mut value = BackedUpValue::dead_end(node.key);
        value.entry.mate_in = node.value.at_most;
        if let Some(next) = closed.mate {
            value = BackedUpValue {
                key: node.key,
                entry: Entry { mate_in: 1, next, ..Entry::UNKNOWN },
                estimate: 1.0,
            };
        }
        for &child in graph.children(closed.expansion) {
            if graph[child].expanded {
                inner_moves.push((closed.node, child));
            } else {
                value.consider(&values[child.index()]);
            }
        }
        values[closed.node.index()] = value;
    }

    // Bellman-Ford. The latest expansions come first, so a few rounds suffice.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &(parent, child) in &inner_moves {
            let mut child_value = values[child.index()];
            let proved = graph[child].value.at_least;
            child_value.entry.at_least = child_value.entry.at_least.max(proved);
            let before = values[parent.index()];
            values[parent.index()].consider(&child_value);
            changed |= values[parent.index()] != before;
        }
    }
    graph.closed.iter().map(|closed| values[closed.node.index()]).collect()
}
