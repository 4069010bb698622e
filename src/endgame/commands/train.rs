//! `rooklab train`.

use std::path::PathBuf;

use clap::Args;

use crate::endgame::runs::{
    Components, PROFILE, ProblemSets, Set, TrainingJob, TrainingOverrides, TrainingRecipe,
};
use crate::endgame::views::curve::curve;
use crate::harness::Puzzles;
use crate::harness::commands::run_flags::RunFlags;
use crate::harness::console;
use crate::harness::run::Total;

/// Replay problems, learn from the searches, and save the experience
#[derive(Args)]
#[command(mut_arg("run", RunFlags::describe_folder(&PROFILE)), after_help = "\
Examples:
  rooklab train
  rooklab train --more 10
  rooklab train train.txt --test test.txt --run runs/random --epochs 5")]
pub(crate) struct Train {
    /// The problems to learn from; - is standard input [default: the built-in 13]
    file: Option<PathBuf>,
    /// Problems to measure after each epoch, and never learn from
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// The epochs that the run is to have in all [default: 10]
    #[arg(id = "total", long = "epochs", value_name = "N")]
    epochs: Option<u32>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    overrides: TrainingOverrides,
}

impl Train {
    pub(crate) fn run(self, components: &Components, puzzles: Puzzles) -> anyhow::Result<()> {
        let problems =
            ProblemSets::read(self.file.as_deref(), self.test.as_deref(), &mut console::warn)?;
        if self.file.is_none() && self.run.has_source() {
            console::note(
                "No FILE is given: --from passes on experience, but the problems are the built-in 13.",
            );
        }
        let recipe =
            TrainingRecipe { overrides: self.overrides, problems, components: components.clone() };
        self.run.run(&recipe, self.epochs.map(Total::rounds), puzzles, |job: &TrainingJob| {
            console::print(curve(job.curve()))?;
            warn_of_overlap(job);
            Ok(())
        })
    }
}

fn warn_of_overlap(job: &TrainingJob) {
    let shared = job.count_trained(job.problems(Set::Test));
    if shared > 0 {
        console::warn(format!(
            "the experience is trained on {shared} of the test problems, which flatters the test figures; \
             `rooklab problems --exclude` makes a disjoint set"
        ));
    }
}
