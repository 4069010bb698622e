//! The endgame in the harness: its players, their attempts and rows, and training as a job.

mod analysis;
mod answer_key;
pub(crate) mod measures;
mod player;
mod problem_reader;
mod problem_sets;
mod rows;
mod saved;
mod start;
#[cfg(test)]
mod tests;
mod training;

pub(crate) use analysis::{Analysis, JudgedMove, Judgement};
pub(crate) use answer_key::AnswerKey;
pub use player::Player;
pub(crate) use problem_reader::ProblemReader;
pub(crate) use problem_sets::{ProblemSpec, ProblemSpecs, TrainingFiles};
pub(crate) use rows::{Attempt, EpochSummary, PROFILE, RESULTS, ResultRow, Set, Tally};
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
