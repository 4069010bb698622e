//! The flags of a run, and running it, for every puzzle.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Arg, Args, value_parser};

use super::console::{self, signals};
use super::driver::{self, drive};
use super::numbers::seconds;
use super::puzzle::Puzzle;
use super::run::{Goal, Profile, Request, Total};
use super::writer::Writer;

pub(crate) const THREADS: &str = "threads";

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
    pub(crate) fn run<P: Puzzle>(
        self,
        puzzle: &P,
        given: toml::Table,
        inputs: P::Inputs,
        total: Option<Total>,
        show: impl FnOnce(&P::Job) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let Self { more, run, seed, from, time_limit } = self;
        let folder = run.unwrap_or_else(|| Path::new("runs").join(P::PROFILE.name));
        let request = Request { given, inputs, seed, from, ..Request::default() };

        signals::catch()?;
        let run = Writer::open(puzzle, &folder, &request, Goal { total, more, time_limit })?;
        let finished =
            drive(run, time_limit, &signals::received, driver::show(P::PROFILE, time_limit))?;
        show(&finished.job)?;
        console::note(&format!("\n{}", finished.state(P::PROFILE, &folder)));
        if let Some(command) = finished.continuation(P::PROFILE, &folder) {
            console::note(&format!("To continue: {command}"));
        }
        Ok(())
    }
}
