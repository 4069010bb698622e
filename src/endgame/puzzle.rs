//! The endgame as one of a lab's puzzles.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::runs::{Components, PROFILE, TrainingConfig, TrainingJob};
use super::{commands, views};
use crate::harness::compare::{Comparison, Loader};
use crate::harness::files::Warn;
use crate::harness::run::{Config, Job, Stored};
use crate::harness::study::{Experiment, ResolvedCell, resolve};
use crate::harness::{Error, Inspection, Profile, Puzzle, Puzzles, commands_of};

#[derive(Default)]
pub(crate) struct Endgame {
    pub components: Components,
}

impl Puzzle for Endgame {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn commands(&self) -> Vec<Command> {
        let complete = |command: Command| command.mut_args(|flag| self.components.complete(flag));
        commands_of::<commands::Command>().into_iter().map(complete).collect()
    }

    fn run(&self, matches: &ArgMatches, puzzles: Puzzles) -> anyhow::Result<()> {
        commands::Command::from_arg_matches(matches)?.run(&self.components, puzzles)
    }

    fn restore(&self, stored: &Stored) -> Result<Box<dyn Job>, String> {
        Ok(Box::new(TrainingJob::restore(stored, &self.components)?))
    }

    fn resumption(&self) -> Box<dyn Config> {
        Box::<TrainingConfig>::default()
    }

    fn cells(&self, experiment: &Experiment, warn: Warn) -> Result<Vec<ResolvedCell>, Error> {
        let complete = |flag| self.components.complete(flag);
        resolve(experiment, complete, warn, |overrides, problems| TrainingConfig {
            overrides,
            problems,
            components: self.components.clone(),
        })
    }

    fn inspect_flags(&self) -> Vec<Arg> {
        commands::InspectFlags::augment_args(Command::new("")).get_arguments().cloned().collect()
    }

    fn inspect(&self, inspection: Inspection) -> anyhow::Result<String> {
        commands::inspect(inspection)
    }

    fn compare(&self, loader: Loader) -> Result<Vec<Comparison>, Error> {
        views::report::compare(loader)
    }
}
