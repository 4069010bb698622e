//! How far one invocation is to take a run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Progress;
use crate::harness::Profile;

/// What a run is to have in all. It ends as soon as it has both figures, which may be within a
/// round. A user gives one of them; a run that serves several cells of a study may have both.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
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

    /// A last round that a total of effort has cut short is logged, but its fraction is negative.
    pub(super) fn has_rounds(self, progress: &Progress) -> bool {
        let is_cut = progress.fraction < 0.0;
        progress.completed >= Some(self.rounds.saturating_add(is_cut.into()))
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
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Target {
    /// There is none if the time limit alone is to end the run.
    pub total: Option<Total>,
    /// The `--more` that the total came from, until that command has come to its own end.
    pub more: Option<u32>,
}

impl Goal {
    pub(crate) fn total(total: Total) -> Self {
        Self { total: Some(total), ..Self::default() }
    }

    pub(super) fn target(self, progress: &Progress, last: Target, default_rounds: u32) -> Target {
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
    pub(super) fn is_reached(self, progress: &Progress) -> bool {
        self.total.map_or_else(|| progress.has_ended(), |total| total.is_reached(progress))
    }
}
