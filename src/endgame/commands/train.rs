//! `rooklab train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use crate::endgame::puzzle::Endgame;
use crate::endgame::rules::Size;
use crate::endgame::runs::{PROFILE, ProblemReader, ProblemSpec, ProblemSpecs, TrainingFiles};
use crate::endgame::settings::{Settings, board_size};
use crate::endgame::views::summary::curve;
use crate::harness::console;
use crate::harness::flags::{RunFlags, threads_flag};
use crate::harness::run::Total;
use crate::harness::settings::Given;

/// Learn from problems over several epochs, and save what was learnt
#[derive(Args)]
#[command(arg = threads_flag(), mut_arg("run", RunFlags::describe_folder(&PROFILE)), after_help = "\
Examples:
  rooklab train
  rooklab train --more 10
  rooklab train train.txt --test test.txt --run runs/random --epochs 5
  rooklab train --strategy policy --random 100 --test-random 500 --size 12 --run runs/policy")]
pub(crate) struct Train {
    /// The problems to learn from; - is standard input [default: those of --from, or the built-in 13]
    file: Option<PathBuf>,
    /// Learn from N random problems, the same for every --seed
    #[arg(long, value_name = "N", conflicts_with = "file")]
    random: Option<NonZeroUsize>,
    /// Problems to measure after each epoch, and never learn from
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Measure on N random problems, none of which is a training problem; 0 for none [default: those of --from, or 200; fewer on small boards]
    #[arg(long, value_name = "N", conflicts_with = "test")]
    test_random: Option<usize>,
    /// The side of the board, from 4 to 26 [default: that of a file or of --from, or 8]
    #[arg(long, value_name = "N", value_parser = board_size)]
    size: Option<Size>,
    #[command(flatten)]
    reader: ProblemReader,
    /// The epochs that the run is to have in all [default: 10]
    #[arg(id = "total", long = "epochs", value_name = "N")]
    epochs: Option<u32>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    settings: Given<Settings>,
}

impl Train {
    pub(crate) fn run(self, puzzle: &Endgame) -> anyhow::Result<()> {
        let (problems, total) = (self.problems()?, self.epochs.map(Total::rounds));
        self.run.run(puzzle, self.settings.table, problems, total, |job| {
            Ok(console::print(curve(&job.history))?)
        })
    }

    fn problems(&self) -> anyhow::Result<ProblemSpecs> {
        let mut files = TrainingFiles::new(self.reader);
        let mut spec = |file: &Option<PathBuf>, random: Option<usize>| match file {
            Some(path) => files.read(path, &mut console::warn).map(Some),
            None => Ok(random.map(ProblemSpec::random)),
        };
        let train = spec(&self.file, self.random.map(NonZeroUsize::get))?;
        Ok(ProblemSpecs { train, test: spec(&self.test, self.test_random)?, size: self.size })
    }
}
