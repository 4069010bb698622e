//! The endgame's names in the harness, and the rows of its `results.csv` and `epochs.csv`.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Attempt;
use crate::endgame::{Defender, Origin, Outcome};
use crate::harness::cells::{guard, rounded};
pub(crate) use crate::harness::compare::Set;
use crate::harness::run::LogSpec;
use crate::harness::{Profile, packaged};

pub(crate) const PROFILE: Profile = Profile {
    name: "endgame",
    tag: 0,
    command: "rooklab train",
    rounds: "epochs",
    default_rounds: 10,
    cost_unit: "positions",
    effort: None,
    cost_column: "learning_generated",
    logs: &[EPOCHS, RESULTS],
    views: &[],
    other_csvs: &[],
    examples: packaged![
        "experiments" / "quickstart.toml",
        "experiments" / "strategies.toml",
        "experiments" / "policy-or-astar.toml",
        "experiments" / "transfer.toml",
        "experiments" / "stages.toml",
        "experiments" / "perfect-defender.toml",
        "experiments" / "solvers.toml",
        "experiments" / "greedy.py",
        "experiments" / "learner.py",
        "experiments" / "agents.toml",
        "experiments" / "value_iteration.py",
        "experiments" / "tune.py",
        "experiments" / "notebook.ipynb",
        "data" / "training.txt",
    ],
    uses_threads: true,
};

pub(crate) const RESULTS: LogSpec = LogSpec {
    name: "results.csv",
    header: "epoch,set,problem,outcome,moves,optimal_moves,generated,time_us,position,size,defender,origin,strategy,budget",
};

pub(crate) const EPOCHS: LogSpec = LogSpec {
    name: "epochs.csv",
    header: "epoch,set,problems,solved,optimal,mean_moves,mean_generated,learning_generated,table_size,time_ms,quality,effort",
};

/// A row of [`RESULTS`].
#[derive(Serialize)]
pub(crate) struct ResultRow<'a> {
    epoch: u32,
    set: Set,
    problem: Cow<'a, str>,
    outcome: Outcome,
    moves: Option<u32>,
    optimal_moves: Option<u32>,
    generated: Option<u32>,
    time_us: Option<u64>,
    position: String,
    size: u8,
    defender: Defender,
    origin: Origin,
    strategy: Cow<'a, str>,
    budget: Option<u32>,
}

impl<'a> ResultRow<'a> {
    pub(crate) fn new(epoch: u32, set: Set, attempt: &'a Attempt) -> Self {
        let Attempt { problem, rules, solution, .. } = attempt;
        Self {
            epoch,
            set,
            problem: guard(&problem.name),
            outcome: solution.outcome,
            moves: solution.moves(),
            optimal_moves: attempt.optimal_moves,
            generated: attempt.generated(),
            time_us: attempt.budget.map(|_| attempt.time.as_micros() as u64),
            position: problem.position.to_string(),
            size: rules.size.get(),
            defender: rules.defender,
            origin: rules.origin,
            strategy: guard(&attempt.player),
            budget: attempt.budget,
        }
    }
}

/// Sums over attempts. Checkpoints hold this as it is.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub problems: u32,
    pub solved: u32,
    /// The problems whose shortest mate the tablebase knows.
    pub measured: u32,
    pub optimal: u32,
    pub moves: u64,
    pub generated: u64,
    /// Only the row in the making needs these, so checkpoints hold them apart.
    #[serde(skip)]
    pub quality: f64,
    #[serde(skip)]
    pub effort: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, attempt: &Attempt) {
        let moves = attempt.solution.moves();
        self.problems += 1;
        self.solved += u32::from(moves.is_some());
        self.measured += u32::from(attempt.optimal_moves.is_some());
        self.optimal += u32::from(moves.is_some() && moves == attempt.optimal_moves);
        self.moves = self.moves.saturating_add(moves.unwrap_or(0).into());
        self.generated = self.generated.saturating_add(attempt.solution.generated.into());
        if let Some((shortest, found)) = attempt.optimal_moves.zip(moves) {
            self.quality += f64::from(shortest) / f64::from(found);
        }
        let effort = if moves.is_some() { attempt.generated() } else { attempt.budget };
        self.effort = self.effort.saturating_add(effort.unwrap_or(0).into());
    }

    /// Over the solved problems.
    pub(crate) fn mean_moves(&self) -> Option<f64> {
        (self.solved > 0).then(|| self.moves as f64 / f64::from(self.solved))
    }

    /// Over all problems.
    pub(crate) fn mean_generated(&self) -> f64 {
        self.generated as f64 / f64::from(self.problems.max(1))
    }
}

/// One set of problems after one epoch. Checkpoints hold this as it is.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct EpochSummary {
    pub epoch: u32,
    pub set: Set,
    pub tally: Tally,
    /// Nothing is learnt from the test set, so there this is 0.
    pub learning_generated: u64,
    pub table_size: u64,
    /// For measuring the set, and for the training set also for learning.
    pub time_us: u64,
}

impl EpochSummary {
    pub(super) fn begin(epoch: u32, set: Set) -> Self {
        Self {
            epoch,
            set,
            tally: Tally::default(),
            learning_generated: 0,
            table_size: 0,
            time_us: 0,
        }
    }

    /// Its row of [`EPOCHS`].
    pub(super) fn row(&self) -> impl Serialize {
        let Self { epoch, set, tally, learning_generated, table_size, time_us } = *self;
        let optimal = (tally.measured > 0).then_some(tally.optimal);
        let means = (tally.mean_moves().map(rounded), rounded(tally.mean_generated()));
        let problems = f64::from(tally.problems);
        // A millionth tells a single long mate among thousands of problems.
        let quality = (1e6 * tally.quality / problems).round() / 1e6;
        (
            epoch,
            set,
            tally.problems,
            tally.solved,
            optimal,
            means,
            learning_generated,
            table_size,
            time_us / 1000,
            (tally.measured == tally.problems).then_some(quality),
            rounded(tally.effort as f64 / problems),
        )
    }
}
