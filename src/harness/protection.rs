//! The files that `--csv` and `--out` must never replace.

use std::path::Path;

use super::files::{Text, parent};
use super::run::{DESCRIPTION, INPUTS, Job, Saved, is_run};
use super::study::Manifest;
use crate::endgame::ProblemFile;
use crate::endgame::runs::TrainingJob;
use crate::teams::Board;
use crate::teams::runs::{self as teams, EvolutionJob};

/// Nobody types more than this, and reading more would hold the command up.
const LARGEST_CHECKED: u64 = 64 << 20;

/// What `path` is, in words that follow its name, if it must stay.
pub(crate) fn protection(path: &Path) -> Option<&'static str> {
    let (folder, name) = (parent(path), path.file_name()?.to_str().unwrap_or_default());
    let logs = TrainingJob::LOGS.iter().chain(EvolutionJob::LOGS).map(|log| log.name);
    let mut of_a_run = logs.chain(teams::VIEWS).chain([DESCRIPTION]);
    if Saved::is_file(path)
        || (is_run(folder) && of_a_run.any(|kept| kept == name))
        || (path.exists() && folder.ends_with(INPUTS) && is_run(parent(folder)))
    {
        Some("belongs to a run")
    } else if Manifest::is_in(folder) && super::study::FILES.contains(&name) {
        Some("belongs to a study")
    } else {
        input_in(path)
    }
}

/// It is an easy slip to give an input after `--csv`.
fn input_in(path: &Path) -> Option<&'static str> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= LARGEST_CHECKED)?;
    let text = Text::read(path, &mut drop).ok()?;
    if text.parse::<ProblemFile>().is_ok() {
        Some("is a problem file")
    } else {
        Board::read(&text.content, None).is_ok().then_some("is a board file")
    }
}
