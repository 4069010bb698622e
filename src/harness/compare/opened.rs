//! A run while a puzzle reads its results.

use std::path::Path;

use super::source::{Place, Source};
use super::{Focus, Run};
use crate::harness::run::{INPUTS, Job, Saved};
use crate::harness::{Error, files};

/// A run that has reached `round`.
pub(crate) struct Opened<'a, J> {
    pub folder: &'a Path,
    pub saved: &'a Saved,
    pub job: &'a J,
    pub round: u32,
    pub focus: Focus,
    /// Whether a report may show pictures that need more of it than its logs. That holds for one
    /// run of each arm.
    pub is_illustrated: bool,
}

impl<'a, J: Job> Opened<'a, J> {
    pub(super) fn new(
        saved: &'a Saved,
        job: &'a J,
        source: &Source,
        is_illustrated: bool,
    ) -> Result<Self, Error> {
        let (path, focus) = (saved.path(), source.focus);
        let Some(last) = job.completed() else {
            return Err(Error::unfit(path, "it has no results yet; wait for it, or resume it"));
        };
        let round = match source.place {
            Place::Cell { rounds, .. } => focus.round.unwrap_or(rounds).min(rounds),
            _ => focus.round.unwrap_or(last),
        };
        if last < round {
            let rounds = J::profile().rounds;
            return Err(Error::unfit(
                path,
                format!("its {rounds} go up to {last}, not to {round}"),
            ));
        }
        let folder = if path.is_dir() { path } else { files::parent(path) };
        Ok(Self { folder, saved, job, round, focus, is_illustrated })
    }

    /// What is amiss with its logs.
    pub(super) fn notes(&self) -> Option<String> {
        let log = self.folder.join(self.saved.edited_log()?);
        Some(format!("{} is not as the run wrote it.", log.display()))
    }

    pub(super) fn run(&self) -> Run {
        let inputs = (self.job.input_arguments().into_iter())
            .map(|(flag, name)| (flag, self.folder.join(INPUTS).join(name)))
            .filter(|(_, file)| file.is_file())
            .collect();
        Run {
            folder: self.folder.to_owned(),
            inputs,
            seed: self.saved.seed(),
            source: self.saved.source().map(str::to_owned),
            revisions: self.saved.revisions(self.job),
        }
    }
}
