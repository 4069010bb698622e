//! Teams as one of a lab's puzzles.

use clap::{ArgMatches, Command, FromArgMatches};

use super::optimisers::Variations;
use super::runs::{
    EvolutionConfig, EvolutionJob, PROFILE, complete, front_csv, measures, register,
};
use super::{Variation, commands, views};
use crate::harness::compare::{Comparison, Loader};
use crate::harness::console::table;
use crate::harness::files::Warn;
use crate::harness::run::{Config, Job, Saved, Stored, text};
use crate::harness::study::{Experiment, ResolvedCell, resolve};
use crate::harness::{Error, Inspection, Profile, Puzzle, Puzzles, commands_of};

#[derive(Default)]
pub(crate) struct Teams {
    variations: Variations,
}

impl Teams {
    pub(crate) fn add_operator(&mut self, variation: &'static dyn Variation) {
        register(variation, &mut self.variations);
    }
}

impl Puzzle for Teams {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn commands(&self) -> Vec<Command> {
        let evolve = |command: Command| command.mut_args(|flag| complete(flag, &self.variations));
        let teams = |command: Command| command.mut_subcommand("evolve", evolve);
        commands_of::<commands::Group>().into_iter().map(teams).collect()
    }

    fn run(&self, matches: &ArgMatches, puzzles: Puzzles) -> anyhow::Result<()> {
        commands::Group::from_arg_matches(matches)?.run(&self.variations, puzzles)
    }

    fn restore(&self, stored: &Stored) -> Result<Box<dyn Job>, String> {
        Ok(Box::new(EvolutionJob::restore(stored, &self.variations)?))
    }

    fn resumption(&self) -> Box<dyn Config> {
        Box::<EvolutionConfig>::default()
    }

    fn cells(&self, experiment: &Experiment, warn: Warn) -> Result<Vec<ResolvedCell>, Error> {
        let complete = |flag| complete(flag, &self.variations);
        resolve(experiment, complete, warn, |overrides, board| EvolutionConfig {
            overrides,
            board,
            variations: self.variations.clone(),
        })
    }

    fn inspect(&self, Inspection { saved, csv, .. }: Inspection) -> anyhow::Result<String> {
        let job: EvolutionJob = saved.job()?;
        csv.map_or(Ok(()), |csv| csv.write_all(&front_csv(job.evolution())))?;
        let facts = table::facts(text::facts(saved, &job));
        Ok(format!("{facts}\n{}", views::text::results(job.search(), job.evolution())))
    }

    fn row_at(&self, saved: &Saved, evaluations: u64) -> Option<Vec<String>> {
        measures::row_at(saved, evaluations)
    }

    fn compare(&self, loader: Loader) -> Result<Vec<Comparison>, Error> {
        views::report::compare(loader)
    }
}
