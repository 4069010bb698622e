//! The endgame's commands. Each has a file that parses, calls and prints.

mod check;
mod env;
mod inspect;
mod problems;
mod selection;
mod solve;
mod train;
mod watch;

use clap::Subcommand;
pub(super) use inspect::{InspectFlags, inspect};

use crate::endgame::runs::Components;
use crate::harness::Puzzles;

#[derive(Subcommand)]
pub(super) enum Command {
    Train(train::Train),
    Solve(solve::Solve),
    Check(check::Check),
    Watch(watch::Watch),
    Problems(problems::Problems),
    Env(env::Env),
}

impl Command {
    pub(super) fn run(self, components: &Components, puzzles: Puzzles) -> anyhow::Result<()> {
        match self {
            Self::Train(command) => command.run(components, puzzles),
            Self::Solve(command) => command.run(components, puzzles),
            Self::Check(command) => command.run(puzzles),
            Self::Watch(command) => command.run(components, puzzles),
            Self::Problems(command) => command.run(),
            Self::Env(command) => command.run(),
        }
    }
}
