//! Teams as one of a lab's puzzles.

use clap::{ArgMatches, Command, FromArgMatches};

use super::runs::{EvolutionJob, EvolutionRecipe, PROFILE, front_csv};
use super::{Board, commands, views};
use crate::harness::compare::{Comparison, Reading};
use crate::harness::console::table;
use crate::harness::files::Warn;
use crate::harness::run::{Job, Recipe, Saved, text};
use crate::harness::study::{Experiment, Plan};
use crate::harness::{Error, Inspection, Profile, Puzzle, Puzzles, commands_of, packaged};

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

    fn open(&self, saved: &Saved) -> Result<Box<dyn Job>, Error> {
        Ok(Box::new(saved.job::<EvolutionJob>()?))
    }

    fn resumption(&self) -> Box<dyn Recipe> {
        Box::<EvolutionRecipe>::default()
    }

    fn plan(&self, experiment: &Experiment, warn: Warn) -> Result<Plan, Error> {
        Plan::new(experiment, warn, |overrides, board| EvolutionRecipe { overrides, board })
    }

    fn inspect(&self, Inspection { saved, csv, .. }: Inspection) -> anyhow::Result<String> {
        let job: EvolutionJob = saved.job()?;
        csv.map_or(Ok(()), |csv| csv.write_all(&front_csv(job.evolution())))?;
        let facts = table::facts(text::facts(saved, &job));
        Ok(format!("{facts}\n{}", views::evolution::results(job.evolution())))
    }

    fn other_csvs(&self) -> &'static [&'static str] {
        &["attacks,weakest", "operator,uses"]
    }

    fn compare(&self, reading: Reading) -> Result<Vec<Comparison>, Error> {
        views::report::compare(reading)
    }

    fn recognise(&self, text: &str) -> Option<&'static str> {
        Board::resembles(text).then_some("is a board file")
    }

    fn examples(&self) -> &'static [(&'static str, &'static str)] {
        packaged![
            "experiments" / "teams-operators.toml",
            "experiments" / "teams-solvers.toml",
            "experiments" / "pymoo_nsga2.py",
            "data" / "example-board.txt"
        ]
    }
}
