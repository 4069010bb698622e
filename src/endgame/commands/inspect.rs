//! `rooklab inspect`, for a training.

use crate::endgame::runs::TrainingJob;
use crate::endgame::views::{curve, experience};
use crate::harness::Inspection;
use crate::harness::console::{self, table};
use crate::harness::run::{Job, text};

pub(crate) fn inspect(Inspection { saved, csv }: Inspection) -> anyhow::Result<String> {
    let job: TrainingJob = saved.job()?;
    if let Some(caveat) = job.caveat() {
        console::warn(format!("{}: {caveat}", saved.path().display()));
    }
    csv.map_or(Ok(()), |csv| experience::write_csv(job.training().experience(), csv))?;
    let facts = table::facts(text::facts(saved, &job).into_iter().chain(experience::facts(&job)));
    Ok(format!("{facts}\n{}", curve::curve(job.curve())))
}
