//! `rooklab teams`.

mod boards;
mod evolve;

use clap::Subcommand;

use crate::harness::Puzzles;
use crate::teams::optimisers::Variations;

#[derive(Subcommand)]
pub(super) enum Group {
    /// Put up to five armies on one board, with few attacks and no weak team
    #[command(
        subcommand,
        after_help = "\
Examples:
  rooklab teams score
  rooklab teams tree --depth 3
  rooklab teams evolve --size 8"
    )]
    Teams(Command),
}

#[derive(Subcommand)]
pub(super) enum Command {
    Score(boards::Score),
    Random(boards::Random),
    Apply(boards::Apply),
    Tree(boards::Tree),
    Evolve(Box<evolve::Evolve>),
}

impl Group {
    pub(super) fn run(self, variations: &Variations, puzzles: Puzzles) -> anyhow::Result<()> {
        let Self::Teams(command) = self;
        match command {
            Command::Score(command) => command.run(puzzles),
            Command::Random(command) => command.run(),
            Command::Apply(command) => command.run(),
            Command::Tree(command) => command.run(puzzles),
            Command::Evolve(command) => command.run(variations, puzzles),
        }
    }
}
