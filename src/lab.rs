//! The command line. Each command has a file that parses, calls and prints; `shared` serves them.

use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::endgame::commands::{problems, solve, train, watch};
use crate::harness;
use crate::harness::commands::{compare, completions, examples, inspect, report, run, slurm};
use crate::harness::console;
use crate::harness::console::signals;
use crate::harness::console::usage::Usage;
use crate::teams::commands as teams;

/// Learning experiments on two chess puzzles: the king and rook endgame, and peaceful teams
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  rooklab train                            Learn the 13 built-in problems
  rooklab solve --experience runs/endgame  Play them with what was learnt
  rooklab teams evolve --size 8            Evolve a board from nothing"
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The threads to search with; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    threads: Option<NonZeroU16>,
}

#[derive(Subcommand)]
enum Command {
    Train(train::Train),
    Solve(solve::Solve),
    Watch(watch::Watch),
    Problems(problems::Problems),
    Inspect(inspect::Inspect),
    Teams(teams::Teams),
    Run(run::RunStudy),
    Examples(examples::Examples),
    Compare(compare::Compare),
    Report(report::Report),
    Completions(completions::Completions),
    #[command(subcommand, hide = true)]
    Slurm(slurm::Slurm),
}

/// Runs the command that the process was started with. This exists for the `rooklab` binary.
#[must_use]
pub fn main() -> ExitCode {
    let result = run(Cli::parse()).and_then(|()| Ok(console::flush()?));
    let Err(error) = result else {
        return signals::exit_code().unwrap_or(ExitCode::SUCCESS);
    };
    let _ = console::flush();
    console::error(&format!("{error:#}"));
    let is_usage =
        error.is::<Usage>() || error.downcast_ref().is_some_and(harness::Error::is_usage);
    signals::exit_code().unwrap_or(ExitCode::from(if is_usage { 2 } else { 1 }))
}

fn run(cli: Cli) -> anyhow::Result<()> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global()?;
    }
    match cli.command {
        Command::Train(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Watch(command) => command.run(),
        Command::Problems(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Teams(command) => command.run(),
        Command::Run(command) => command.run(cli.threads.map(Into::into)),
        Command::Examples(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Slurm(command) => command.run(),
    }
}
