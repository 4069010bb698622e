//! The endgame in the harness: its settings, its attempts and their rows, and training as a job.

mod attempt;
mod inputs;
mod job;
pub(crate) mod measures;
mod overrides;
mod rows;
mod stored;
mod subject;

use std::path::Path;

pub(crate) use attempt::{Attempt, Examiner};
pub(crate) use inputs::{ProblemSets, mate_lengths, read_problems};
pub(crate) use job::TrainingJob;
pub(crate) use overrides::{RulesOverrides, SearchOverrides, TrainingOverrides};
pub(crate) use rows::{EpochSummary, RESULTS, ResultRow, Set, Tally};

use crate::endgame::Experience;
use crate::harness::LoadError;
use crate::harness::run::Saved;

/// Opens the experience of a run of `rooklab train`, given its folder or its `experience.bin`.
/// The run may be in progress.
///
/// # Errors
/// If there is no such run, or it is damaged, of the other problem, or from a newer version.
pub fn load_experience(run: impl AsRef<Path>) -> Result<Experience, LoadError> {
    let job = Saved::open(run.as_ref()).and_then(|saved| saved.job());
    job.map(TrainingJob::into_experience).map_err(LoadError::new)
}
