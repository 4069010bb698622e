//! How far one invocation is to take a run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Job;

/// What the user said about when to stop.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Goal {
    pub total: Option<u32>,
    pub more: Option<u32>,
    pub time_limit: Option<Duration>,
}

/// What a run remembers of its last goal.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Plan {
    pub total: Option<u32>,
    /// The `--more` that the total came from.
    pub more: Option<u32>,
}

impl Goal {
    /// The plan from now on. It has no total if the time limit alone is to end the run.
    pub(super) fn plan<J: Job>(self, job: &J, last: Plan, was_killed: bool) -> Plan {
        let completed = job.completed().unwrap_or(0);
        let total = match self {
            Self { total: Some(total), .. } => Some(total),
            // Repeating a command after a kill finishes the same run, with `--more` too.
            Self { more: Some(_), .. } if was_killed && last.more == self.more => last.total,
            Self { more: Some(more), .. } => Some(completed.saturating_add(more)),
            Self { time_limit: Some(_), .. } => None,
            _ => {
                let begun = completed.saturating_add((job.fraction() > 0.0).into());
                Some(last.total.unwrap_or(begun.max(J::DEFAULT_ROUNDS)))
            }
        };
        Plan { total, more: self.more }
    }
}

impl Plan {
    pub(super) fn is_reached(self, job: &impl Job) -> bool {
        self.total.is_some() && job.completed() >= self.total
    }
}
