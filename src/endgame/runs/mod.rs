//! The endgame in the harness: its players, their attempts and rows, and training as a job.

mod analysis;
pub(crate) mod measures;
mod player;
mod problems;
mod rows;
mod saved;
mod start;
#[cfg(test)]
mod tests;
mod training;

pub(crate) use analysis::{Analysis, AnswerKey, JudgedMove, Judgement};
pub use player::Player;
pub(crate) use problems::{ProblemReader, ProblemSpec, ProblemSpecs, TrainingFiles};
pub(crate) use rows::{Attempt, EpochSummary, METRICS, PROFILE, RESULTS, ResultRow, Set, Tally};
pub(crate) use saved::{History, SavedTraining};
pub(crate) use start::{resume, start};
pub(crate) use training::{Training, tablebase_status};

use crate::endgame;
use crate::harness::{Blame, Error};

impl From<endgame::Error> for Error {
    fn from(error: endgame::Error) -> Self {
        Self::refused(error, Blame::Inputs)
    }
}
