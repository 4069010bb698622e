//! An evolution as a user asks for it.

use super::overrides::explain;
use super::{EvolutionJob, EvolutionOverrides, PROFILE};
use crate::harness::run::{Config, Job, Launch, Resumed, Saved, settings_table};
use crate::harness::{Blame, Error, Profile};
use crate::teams::{Board, Evolution};

#[derive(Default)]
pub(crate) struct EvolutionConfig {
    pub overrides: EvolutionOverrides,
    /// The board to start from.
    pub board: Option<Board>,
}

impl Config for EvolutionConfig {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn settings(&self) -> toml::Table {
        settings_table(&self.overrides)
    }

    fn create(&self, seed: u64, sources: &[Saved], launch: Launch) -> Result<Box<dyn Job>, Error> {
        if sources.len() > 1 {
            return Err(Error::refused("these runs cannot be merged", Blame::Inputs));
        }
        let source: Option<EvolutionJob> = sources.first().map(Saved::job).transpose()?;
        let source = source.as_ref().map(EvolutionJob::evolution);
        let base = source.map(Evolution::settings);
        let settings = self.overrides.resolve(self.board.as_ref(), base, seed)?;
        let evolution = match source {
            Some(source) => Evolution::scaled_from(source, settings)?,
            None => Evolution::new(settings).map_err(explain)?,
        };
        Ok(EvolutionJob::new(evolution).launched(launch))
    }

    fn resume(&self, saved: &Saved, launch: Launch) -> Result<Resumed, Error> {
        let job: EvolutionJob = saved.job()?;
        // The number of teams is a setting, and need not be repeated with the file.
        let other = self.board.iter().filter(|board| !board.rows().eq(job.start().rows()));
        let differing_inputs = other.map(|_| "another board".to_owned()).collect();
        Ok(Resumed { job: job.launched(launch), differing_inputs })
    }
}
