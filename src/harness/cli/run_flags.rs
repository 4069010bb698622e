//! The flags of a run, and running it, for every puzzle.

use std::any::Any;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Arg, Args, value_parser};

use crate::harness::console;
use crate::harness::console::progress::show_run;
use crate::harness::console::signals;
use crate::harness::numbers::seconds;
use crate::harness::run::{Config, Goal, Job, RunSpec, Total, Writer, drive, text};
use crate::harness::solver::SolverFlags;
use crate::harness::{Profile, Puzzles};

pub(super) const THREADS: &str = "threads";

/// Every command accepts `--threads`. Those that use it add it again, which puts it in their help.
pub(crate) fn threads_flag() -> Arg {
    Arg::new(THREADS)
        .long(THREADS)
        .help(
            "How many threads to use; the results do not depend on it [default: one for each core]",
        )
        .value_name("N")
        .value_parser(value_parser!(NonZeroU16))
        .global(true)
        .help_heading(None)
        .display_order(900)
}

/// A command that has these names its own flag for the total `total`, and ends with
/// [`RunFlags::describe_folder`].
#[derive(Args)]
pub(crate) struct RunFlags {
    /// Continue for N more than the run has done so far
    #[arg(long, value_name = "N", conflicts_with = "total")]
    more: Option<u32>,
    #[arg(long, value_name = "DIR")]
    run: Option<PathBuf>,
    /// The seed of all random choices [default: 0]
    // TOML, in which `run.toml` records it, has no larger integers.
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Start a new run from the experience and settings of RUN; repeat it to merge several
    #[arg(long, value_name = "RUN")]
    from: Vec<PathBuf>,
    /// Save and stop after this long; without a total, the run uses all of this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    solver: SolverFlags,
    /// A part of the caller's code that is in its memory, for `--solver -`
    #[arg(long, hide = true, value_name = "NAME=DIGEST", value_parser = definition)]
    definition: Vec<(String, u64)>,
}

fn definition(text: &str) -> Result<(String, u64), &'static str> {
    let parts = text.rsplit_once('=');
    let parsed = parts.and_then(|(name, digest)| Some((name.to_owned(), digest.parse().ok()?)));
    parsed.ok_or("expected NAME=DIGEST, with a whole number for the digest")
}

impl RunFlags {
    /// For `mut_arg("run", …)`.
    pub(crate) fn describe_folder(puzzle: &Profile) -> impl FnOnce(Arg) -> Arg {
        let help = format!(
            "The run's folder; a run that is already there is resumed [default: runs/{}]",
            puzzle.name
        );
        |flag| flag.help(help)
    }

    /// Starts or resumes the run, lets `show` print its results, and says how to continue.
    pub(crate) fn run<J: Job>(
        self,
        config: &dyn Config,
        total: Option<Total>,
        puzzles: Puzzles,
        show: impl FnOnce(&J) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let puzzle = config.profile();
        let folder = self.run.unwrap_or_else(|| Path::new("runs").join(puzzle.name));
        let mut solver = self.solver.program(Path::new(""))?;
        if let Some(solver) = &mut solver {
            solver.definitions.extend(self.definition);
        }
        let spec = RunSpec { config, seed: self.seed, from: self.from, solver };
        let goal = Goal { total, more: self.more, time_limit: self.time_limit };
        signals::catch()?;
        let run = Writer::open(&folder, &spec, goal, puzzles)?;
        run.job.describe().unused_among(&config.settings()).for_each(console::warn);
        let progress = show_run(puzzle, self.time_limit);
        let finished = drive(run, self.time_limit, &signals::received, progress)?;
        let job: &dyn Any = &*finished.job;
        show(job.downcast_ref().expect("a command shows the job that its config makes"))?;
        console::note(&format!("\n{}", text::ending(&finished, puzzle, &folder)));
        Ok(())
    }
}
