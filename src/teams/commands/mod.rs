//! `rooklab teams`.

mod apply;
mod evolve;
mod score;
mod source;
mod tree;

use clap::{Args, Subcommand};

/// Put up to five armies on one board, with few attacks and no weak team
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab teams score
  rooklab teams tree --depth 3
  rooklab teams evolve --size 8")]
pub(crate) struct Teams {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Score(score::Score),
    Apply(apply::Apply),
    Tree(tree::Tree),
    Evolve(evolve::Evolve),
}

impl Teams {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        match self.command {
            Command::Score(command) => command.run(),
            Command::Apply(command) => command.run(),
            Command::Tree(command) => command.run(),
            Command::Evolve(command) => command.run(),
        }
    }
}
