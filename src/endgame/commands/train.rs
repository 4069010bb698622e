//! `rooklab train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;

use crate::endgame::runs::{
    Components, PROFILE, ProblemReader, ProblemSets, Set, TrainingConfig, TrainingJob,
    TrainingOverrides, board_size,
};
use crate::endgame::views::curve::curve;
use crate::endgame::{Rules, Size};
use crate::harness::Puzzles;
use crate::harness::cli::run_flags::RunFlags;
use crate::harness::cli::threads_flag;
use crate::harness::console;
use crate::harness::run::Total;

/// Learn from problems over several epochs, and save what was learnt
#[derive(Args)]
#[command(arg = threads_flag(), mut_arg("run", RunFlags::describe_folder(&PROFILE)), after_help = "\
Examples:
  rooklab train
  rooklab train --more 10
  rooklab train train.txt --test test.txt --run runs/random --epochs 5
  rooklab train --strategy policy --random 100 --test-random 500 --size 12 --run runs/policy")]
pub(crate) struct Train {
    /// The problems to learn from; - is standard input [default: the built-in 13]
    file: Option<PathBuf>,
    /// Learn from N random problems, the same for every --seed
    #[arg(long, value_name = "N", conflicts_with = "file")]
    random: Option<NonZeroUsize>,
    /// Problems to measure after each epoch, and never learn from
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Measure on N random problems, none of which is a training problem
    #[arg(long, value_name = "N", conflicts_with = "test")]
    test_random: Option<NonZeroUsize>,
    /// The side of the board, from 4 to 26 [default: that of a file, or 8]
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
    overrides: TrainingOverrides,
}

impl Train {
    pub(crate) fn run(self, components: &Components, puzzles: Puzzles) -> anyhow::Result<()> {
        let problems = self.problems()?;
        if problems.train.is_none() && self.run.has_source() {
            console::note(
                "--from passes on experience but no problems, so the problems are the built-in 13. \
                 To train on others, name their file or add --random N.",
            );
        }
        let config =
            TrainingConfig { overrides: self.overrides, problems, components: components.clone() };
        self.run.run(&config, self.epochs.map(Total::rounds), puzzles, |job: &TrainingJob| {
            console::print(curve(job))?;
            warn_of_overlap(job);
            Ok(())
        })
    }

    fn problems(&self) -> anyhow::Result<ProblemSets> {
        let mut sets = ProblemSets::read(
            self.file.as_deref(),
            self.test.as_deref(),
            self.reader,
            &mut console::warn,
        )?;
        let read = sets.train.as_ref().or(sets.test.as_ref()).map(|set| set[0].position.size());
        let size = self.size.or(read).unwrap_or(Size::STANDARD);
        if let Some(read) = read.filter(|&read| read != size) {
            bail!("the problems that were read are on {read}, not {size}; leave out --size");
        }
        let is_built_in = self.file.is_none() && self.random.is_none();
        if is_built_in && self.size.is_some_and(|size| size != Size::STANDARD) {
            bail!("the built-in problems are on 8×8; for {size}, add a set such as --random 100");
        }

        let draw = |sets: &ProblemSets, set, count: NonZeroUsize| {
            let (sampler, seed) = sets.sampler(set, Rules::new(size));
            sampler.random(count.get(), seed).map(Into::into)
        };
        if let Some(count) = self.test_random {
            sets.test = Some(draw(&sets, Set::Test, count)?);
        }
        if let Some(count) = self.random {
            sets.train = Some(draw(&sets, Set::Train, count)?);
        }
        Ok(sets)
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
