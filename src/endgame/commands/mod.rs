//! The endgame's commands. Each has a file that parses, calls and prints.

mod check;
mod inspect;
mod problems;
mod selection;
mod solve;
mod train;
mod watch;

use clap::Subcommand;

use super::puzzle::Endgame;

pub(crate) use inspect::InspectFlags;

#[derive(Subcommand)]
pub(crate) enum Command {
    Train(train::Train),
    Solve(solve::Solve),
    Check(check::Check),
    Watch(watch::Watch),
    Problems(problems::Problems),
}

impl Command {
    pub(crate) fn run(self, puzzle: &Endgame) -> anyhow::Result<()> {
        match self {
            Self::Train(command) => command.run(puzzle),
            Self::Solve(command) => command.run(&puzzle.registry),
            Self::Check(command) => command.run(),
            Self::Watch(command) => command.run(&puzzle.registry),
            Self::Problems(command) => command.run(),
        }
    }
}
