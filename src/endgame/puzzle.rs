//! The endgame as one of a lab's puzzles.

use std::any::Any;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::runs::{Components, PROFILE, TrainingJob, TrainingRecipe};
use super::{ProblemFile, commands, views};
use crate::harness::compare::{Comparison, Reading};
use crate::harness::files::Warn;
use crate::harness::run::{Job, Recipe, Saved};
use crate::harness::study::{Experiment, Plan};
use crate::harness::{Error, Inspection, Profile, Puzzle, Puzzles, commands_of, packaged};

#[derive(Default)]
pub(crate) struct Endgame {
    pub components: Components,
}

impl Puzzle for Endgame {
    fn profile(&self) -> &'static Profile {
        &PROFILE
    }

    fn commands(&self) -> Vec<Command> {
        let complete = |command: Command| command.mut_args(|flag| self.complete(flag));
        commands_of::<commands::Command>().into_iter().map(complete).collect()
    }

    fn complete(&self, flag: Arg) -> Arg {
        self.components.complete(flag)
    }

    fn equip(&self, job: &mut dyn Job) {
        if let Some(job) = (job as &mut dyn Any).downcast_mut::<TrainingJob>() {
            job.equip(&self.components);
        }
    }

    fn run(&self, matches: &ArgMatches, puzzles: Puzzles) -> anyhow::Result<()> {
        commands::Command::from_arg_matches(matches)?.run(&self.components, puzzles)
    }

    fn open(&self, saved: &Saved) -> Result<Box<dyn Job>, Error> {
        Ok(Box::new(saved.job::<TrainingJob>()?))
    }

    fn resumption(&self) -> Box<dyn Recipe> {
        Box::<TrainingRecipe>::default()
    }

    fn plan(&self, experiment: &Experiment, warn: Warn) -> Result<Plan, Error> {
        Plan::new(experiment, warn, |overrides, problems| TrainingRecipe {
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

    fn compare(&self, reading: Reading) -> Result<Vec<Comparison>, Error> {
        views::report::compare(reading)
    }

    fn recognise(&self, text: &str) -> Option<&'static str> {
        (ProblemFile::resembles(text) && !views::hard_copy::is_one(text))
            .then_some("is a problem file")
    }

    fn examples(&self) -> &'static [(&'static str, &'static str)] {
        packaged![
            "experiments" / "quickstart.toml",
            "experiments" / "strategies.toml",
            "experiments" / "policy-or-astar.toml",
            "experiments" / "transfer.toml",
            "experiments" / "perfect-defender.toml",
            "experiments" / "solvers.toml",
            "experiments" / "greedy.py",
            "experiments" / "learner.py",
            "data" / "training.txt",
        ]
    }
}
