//! A training as a checkpoint holds it. Its [`History`] is in the run's record. Its state is its two
//! sets of problems, followed by the bytes of its agent.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::problems::ProblemSets;
use super::rows::{EpochSummary, PROFILE, Set};
use crate::codec;
use crate::endgame::agents::{Metrics, Source};
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Key, Position, Rules, Size};
use crate::endgame::settings::{POLICY, Settings};
use crate::harness::Error;
use crate::harness::run::Run;

/// Where a training stands, and what its epochs have shown so far. A new field needs only a default.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct History {
    /// The side of the problems' board.
    pub side: u8,
    /// The name of the agent that has saved the state.
    pub agent: String,
    /// The rows of `epochs.csv` so far.
    pub curve: Vec<EpochSummary>,
    /// The row in the making. It is measured once the agent has learnt its epoch.
    pub(super) current: EpochSummary,
    pub(super) epochs_learnt: u32,
    /// The share of the next epoch's learning that is done.
    pub(super) share: f64,
    /// What the agent has logged in that share.
    pub(super) metrics: Metrics,
    /// The epoch that did best on the training problems, among those whose agent could be kept.
    pub(super) best: Option<EpochSummary>,
    /// Whether its agent has said that there is nothing left to learn.
    pub(super) is_spent: bool,
    /// Each test start that training has searched through, with the first epoch that knew it. A new
    /// run can only inherit those.
    pub(super) leaked: BTreeMap<Key, u32>,
    /// The sides of the boards that the runs which it descends from have learnt on.
    pub(super) inherited_boards: BTreeSet<u8>,
}

impl Default for History {
    fn default() -> Self {
        Self {
            side: Size::STANDARD.get(),
            agent: String::new(),
            curve: Vec::new(),
            current: EpochSummary::begin(0, Set::Train),
            epochs_learnt: 0,
            share: 0.0,
            metrics: Metrics::default(),
            best: None,
            is_spent: false,
            leaked: BTreeMap::new(),
            inherited_boards: BTreeSet::new(),
        }
    }
}

impl History {
    pub(super) const fn is_learning(&self) -> bool {
        self.epochs_learnt < self.current.epoch
    }

    /// The number of problems in a set, once that has been measured.
    pub(crate) fn problems(&self, set: Set) -> u32 {
        self.curve.iter().find(|row| row.set == set).map_or(0, |row| row.tally.problems)
    }

    /// How many test problems training had searched through by the end of `epoch`.
    pub(crate) fn leaks_by(&self, epoch: u32) -> u32 {
        self.leaked.values().filter(|&&first| first <= epoch).count() as u32
    }

    /// Ends the row in the making, and begins the next.
    pub(super) fn finish_row(&mut self, table_size: u64, has_test: bool) -> EpochSummary {
        let row = EpochSummary { table_size, ..self.current };
        self.current = match row.set {
            Set::Train if has_test => EpochSummary::begin(row.epoch, Set::Test),
            _ => EpochSummary::begin(row.epoch.saturating_add(1), Set::Train),
        };
        self.curve.push(row);
        row
    }

    /// Whether it stands between two epochs, with no part of the next one learnt.
    pub(super) fn is_between_epochs(&self) -> bool {
        self.is_learning() && self.share == 0.0 && self.current.learning_generated == 0
    }

    /// Makes the last epoch the best, unless an earlier one did better on the training problems.
    pub(super) fn claim_best(&mut self) -> bool {
        let Some(&last) = self.curve.iter().rfind(|row| row.set == Set::Train) else {
            return false;
        };
        let is_best = self.best.is_none_or(|best| last.tally.is_as_good_as(&best.tally));
        self.best = if is_best { Some(last) } else { self.best };
        is_best
    }

    /// Itself as it was at the end of an earlier `epoch`.
    pub(super) fn after(&self, epoch: u32) -> Self {
        Self {
            curve: self.curve.iter().take_while(|row| row.epoch <= epoch).copied().collect(),
            current: EpochSummary::begin(epoch.saturating_add(1), Set::Train),
            epochs_learnt: epoch,
            share: 0.0,
            metrics: Metrics::default(),
            is_spent: false,
            ..self.clone()
        }
    }

    /// The positions that learning has generated.
    pub(super) fn cost(&self) -> u64 {
        let rows = self.curve.iter().chain([&self.current]);
        rows.map(|row| row.learning_generated).fold(0, u64::saturating_add)
    }
}

/// A stored training, checked so that none of its values can cause a panic. Its agent's bytes are
/// left for the agent to check.
pub(crate) struct SavedTraining<'a> {
    pub run: &'a Run,
    pub settings: Settings,
    pub rules: Rules,
    pub history: History,
    pub sets: ProblemSets,
    pub state: &'a [u8],
}

/// Appends all of a state that comes before its agent's bytes: each problem's name and position.
pub(super) fn save_sets(sets: [&[Problem]; 2], state: &mut Vec<u8>) {
    for set in sets {
        let set: Vec<_> =
            set.iter().map(|problem| (&problem.name, problem.position.key())).collect();
        codec::encode(&set, state);
    }
}

/// Takes one of those sets off the start of `state`.
fn read_set(size: Size, state: &mut &[u8]) -> Result<Arc<[Problem]>, String> {
    let mut problems = Vec::new();
    for (name, key) in codec::decode::<Vec<(String, Key)>>(state)? {
        let position = Position::from_key(size, key).ok_or("it holds an illegal problem")?;
        problems.push(Problem::new(name, position));
    }
    Ok(problems.into())
}

impl<'a> SavedTraining<'a> {
    pub(crate) fn read(run: &'a Run) -> Result<Self, Error> {
        run.check_puzzle(&PROFILE)?;
        let (settings, history): (Settings, History) = (run.settings()?, run.history()?);
        settings.check().map_err(|cause| run.damaged(cause))?;
        let size = Size::new(history.side.into()).map_err(|cause| run.damaged(cause))?;
        let mut state = &run.state[..];
        let train = read_set(size, &mut state).map_err(|cause| run.damaged(cause))?;
        let test = read_set(size, &mut state).map_err(|cause| run.damaged(cause))?;
        let sets = ProblemSets { train, test };

        let EpochSummary { epoch, set, tally, .. } = history.current;
        let current = if set == Set::Test { &sets.test } else { &sets.train };
        let is_possible = !sets.train.is_empty()
            && (tally.problems as usize) < current.len()
            && tally.solved.max(tally.measured).max(tally.optimal) <= tally.problems
            && matches!(epoch.checked_sub(history.epochs_learnt), Some(0 | 1));
        if !is_possible {
            return Err(run.damaged("its place in the epoch is impossible"));
        }
        Ok(Self { run, rules: settings.rules.on(size), settings, history, sets, state })
    }

    /// What it has to hand on.
    pub(crate) fn source(&self) -> Source<'_> {
        let History { agent, epochs_learnt, share, .. } = &self.history;
        let is_blank = *epochs_learnt == 0 && *share == 0.0 && self.run.record.sources.is_empty();
        Source {
            agent,
            rules: self.rules,
            state: if is_blank { &[] } else { self.state },
            is_merged: false,
        }
    }

    /// The sides of the boards that it or its ancestors learn on. The policy's curriculum begins on
    /// small ones.
    pub(super) fn boards(&self) -> BTreeSet<u8> {
        let mut boards = self.history.inherited_boards.clone();
        boards.insert(self.rules.size.get());
        if self.history.agent == POLICY {
            boards.extend(Size::MIN.get()..=self.settings.largest_board(self.rules.size).get());
        }
        boards
    }

    /// Those of `problems` that its training is free to learn from.
    pub(crate) fn open_among<'p>(&self, problems: &'p [Problem]) -> Vec<&'p Problem> {
        let (boards, held_out) = (self.boards(), self.sets.held_out(self.rules));
        let is_open =
            |start: Position| boards.contains(&start.size().get()) && !held_out.contains(&start);
        problems.iter().filter(|problem| is_open(problem.position)).collect()
    }
}
