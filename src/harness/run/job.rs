//! Work that advances in rounds: what it is called, how far it has come, and how far it is to go.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::log::{LogSpec, Logs};
use crate::harness::Error;
use crate::harness::solver::{Program, Stop};
use crate::input::quoted;

/// Work that advances in short steps, through rounds such as epochs. Round 0 logs the state before
/// any work. Nothing in it may depend on the clock.
pub(crate) trait Job {
    /// Does a fraction of a second's work. If `stop` cuts it short, it leaves no trace.
    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error>;

    /// This is asked after every step.
    fn progress(&self) -> Progress;

    /// A few words on the results so far, for a progress display.
    fn status(&self) -> String;

    /// Appends all that resuming needs besides its [history](Self::history).
    fn save(&self, state: &mut Vec<u8>);

    /// What is to be known of it without decoding its state.
    fn history(&self) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// How it stood at its [best round](Progress::best), if that is a later one than at the last call.
    fn take_best(&mut self) -> Option<Best> {
        None
    }

    /// The names and contents of the files that are written anew at each checkpoint.
    fn views(&self) -> Vec<(&'static str, Vec<u8>)> {
        Vec::new()
    }

    /// Tells it where this command is to stop. There is no total if a time limit decides.
    fn aim_at(&mut self, _total: Option<Total>) {}

    /// The outside solver that does its work, if one does.
    fn solver(&self) -> Option<&Program>;
}

/// A job at the end of its best round.
pub(crate) enum Best {
    /// It still stands there.
    Present,
    Past {
        progress: Progress,
        history: serde_json::Value,
        state: Vec<u8>,
    },
}

/// A puzzle's names, on the command line and on the disk.
#[derive(Debug)]
pub(crate) struct Profile {
    /// In records, in experiment files and in the default run folder.
    pub name: &'static str,
    /// The command that makes a run.
    pub command: &'static str,
    /// What its rounds are called, in flags and experiment files too.
    pub rounds: &'static str,
    /// The total when none is given.
    pub default_rounds: u32,
    /// What its cost is counted in.
    pub cost_unit: &'static str,
    /// The flag that gives a cost as the total, if there is one.
    pub effort: Option<&'static str>,
    /// The curve's column of costs. It has running totals if there is an `effort`, and otherwise
    /// what each row has cost.
    pub cost_column: &'static str,
    /// The CSV files that grow as it runs. The first is the curve, which `study.csv` gathers.
    pub logs: &'static [LogSpec],
    /// For each CSV that it writes but cannot compare, besides its curve, some columns that tell
    /// it from others. A user who names one is told what to give instead.
    pub other_csvs: &'static [&'static str],
}

impl Profile {
    /// The one of `puzzles` that the stored `file` calls `name`.
    pub(crate) fn named(
        name: &str,
        puzzles: &[&'static Self],
        file: &Path,
    ) -> Result<&'static Self, Error> {
        let unknown =
            || Error::Newer { path: file.to_owned(), novelty: format!("puzzle {}", quoted(name)) };
        puzzles.iter().copied().find(|puzzle| puzzle.name == name).ok_or_else(unknown)
    }

    pub(crate) const fn curve(&self) -> LogSpec {
        self.logs[0]
    }

    /// The index of that column.
    pub(crate) fn cost_column(&self) -> usize {
        let mut columns = self.curve().header.split(',');
        columns.position(|name| name == self.cost_column).expect("the curve has the column")
    }
}

/// How far a job has come. The default is that of a new one.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    /// The last round that is logged.
    pub completed: Option<u32>,
    /// The round at whose end it was best, in a puzzle whose jobs can become worse.
    pub best: Option<u32>,
    /// Whether a total of effort has cut that round short.
    pub is_cut: bool,
    /// How much of the next round is done, from 0 to 1.
    pub fraction: f64,
    /// The positions or evaluations that its own learning has spent, without inherited ones.
    pub cost: u64,
    /// Why it cannot go on: [`Ending::Spent`], [`Ending::SolverDone`] or [`Ending::SolverFailed`].
    pub ending: Option<Ending>,
}

impl Progress {
    /// Whether its solver has come to an end, which stands for any total.
    pub(crate) const fn has_ended(&self) -> bool {
        matches!(self.ending, Some(Ending::SolverDone | Ending::SolverFailed))
    }

    pub(crate) const fn has_failed(&self) -> bool {
        matches!(self.ending, Some(Ending::SolverFailed))
    }
}

/// Why a run has stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    /// It had reached its total before, and was not touched.
    AlreadyComplete,
    Complete,
    TimeLimit,
    Interrupted,
    /// Further rounds would change nothing. A run goes on all the same to a total of rounds.
    Spent,
    /// Its outside solver has finished.
    SolverDone,
    /// Its outside solver has broken down, and it holds what had been reached.
    SolverFailed,
}

/// What a run is to have in all. It ends as soon as it has both figures, which may be within a
/// round. A user gives one of them; a run that serves several cells of a study may have both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Total {
    pub rounds: u32,
    /// In the unit of [`Progress::cost`].
    #[serde(default)]
    pub effort: u64,
}

impl Total {
    pub(crate) const fn rounds(rounds: u32) -> Self {
        Self { rounds, effort: 0 }
    }

    pub(crate) const fn effort(effort: u64) -> Self {
        Self { rounds: 0, effort }
    }

    /// The least total that reaches both.
    pub(crate) fn covering(self, other: Self) -> Self {
        Self { rounds: self.rounds.max(other.rounds), effort: self.effort.max(other.effort) }
    }

    pub(crate) fn is_reached(self, progress: &Progress) -> bool {
        progress.has_ended() || (self.has_rounds(progress) && progress.cost >= self.effort)
    }

    pub(crate) fn has_rounds(self, progress: &Progress) -> bool {
        progress.completed >= Some(self.rounds.saturating_add(progress.is_cut.into()))
    }

    /// How much of it is done, from 0 to 1.
    pub(crate) fn share(self, progress: &Progress) -> f64 {
        let share = |done: f64, total: f64| if done < total { done / total } else { 1.0 };
        let rounds = progress.completed.map_or(0.0, |rounds| f64::from(rounds) + progress.fraction);
        share(rounds, self.rounds.into()).min(share(progress.cost as f64, self.effort as f64))
    }

    /// Its flag and the flag's value.
    pub(crate) const fn as_flag(self, puzzle: &Profile) -> (&'static str, u64) {
        match puzzle.effort {
            Some(unit) if self.effort > 0 => (unit, self.effort),
            _ => (puzzle.rounds, self.rounds as u64),
        }
    }
}

/// What the user said about when to stop.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Goal {
    pub total: Option<Total>,
    pub more: Option<u32>,
    pub time_limit: Option<Duration>,
}

/// What a run remembers of its last goal.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Target {
    /// There is none if the time limit alone is to end the run.
    pub total: Option<Total>,
    /// The `--more` that the total came from, until that command has come to its own end.
    pub more: Option<u32>,
}

impl Goal {
    pub(crate) fn total(total: Total) -> Self {
        Self { total: Some(total), ..Self::default() }
    }

    pub(crate) fn target(self, progress: &Progress, last: Target, default_rounds: u32) -> Target {
        let completed = progress.completed.unwrap_or(0);
        let total = match self {
            Self { total: Some(total), .. } => Some(total),
            // Repeating an interrupted command finishes the same run, with `--more` too.
            Self { more: Some(_), .. } if last.more == self.more => last.total,
            Self { more: Some(more), .. } => Some(Total::rounds(completed.saturating_add(more))),
            Self { time_limit: Some(_), .. } => None,
            _ => {
                let begun = completed.saturating_add((progress.fraction > 0.0).into());
                Some(last.total.unwrap_or(Total::rounds(begun.max(default_rounds))))
            }
        };
        Target { total, more: self.more }
    }
}

impl Target {
    pub(crate) fn is_reached(self, progress: &Progress) -> bool {
        self.total.map_or_else(|| progress.has_ended(), |total| total.is_reached(progress))
    }
}
