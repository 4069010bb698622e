//! Teams as one of a lab's puzzles.

use clap::{ArgMatches, Command, FromArgMatches};

use super::runs::{EvolutionConfig, EvolutionJob, PROFILE, front_csv};
use super::{Board, commands, views};
use crate::harness::compare::{Comparison, Loader};
use crate::harness::console::table;
use crate::harness::files::Warn;
use crate::harness::run::{Config, Job, Stored, text};
use crate::harness::study::{Experiment, Plan};
use crate::harness::{Error, Inspection, Profile, Puzzle, Puzzles, commands_of};

pub(crate) struct Teams;

impl Puzzle for Teams {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn commands(&self) -> Vec<Command> {
        commands_of::<commands::Group>()
    }

    fn run(&self, matches: &ArgMatches, puzzles: Puzzles) -> anyhow::Result<()> {
        commands::Group::from_arg_matches(matches)?.run(puzzles)
    }

    fn restore(&self, stored: &Stored) -> Result<Box<dyn Job>, String> {
        Ok(Box::new(EvolutionJob::restore(stored)?))
    }

    fn resumption(&self) -> Box<dyn Config> {
        Box::<EvolutionConfig>::default()
    }

    fn plan(&self, experiment: &Experiment, warn: Warn) -> Result<Plan, Error> {
        Plan::new(experiment, warn, |overrides, board| EvolutionConfig { overrides, board })
    }

    fn inspect(&self, Inspection { saved, csv, .. }: Inspection) -> anyhow::Result<String> {
        let job: EvolutionJob = saved.job()?;
        csv.map_or(Ok(()), |csv| csv.write_all(&front_csv(job.evolution())))?;
        let facts = table::facts(text::facts(saved, &job));
        Ok(format!("{facts}\n{}", views::evolution::results(job.evolution())))
    }

    fn compare(&self, loader: Loader) -> Result<Vec<Comparison>, Error> {
        views::report::compare(loader)
    }

    fn recognise(&self, text: &str) -> Option<&'static str> {
        Board::resembles(text).then_some("is a board file")
    }
}
