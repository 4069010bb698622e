//! `rooklab teams`.

mod boards;
mod evolve;

use clap::Subcommand;

use crate::harness::Error;
use crate::harness::console::table;
use crate::harness::run::{Run, text};
use crate::teams::Teams;
use crate::teams::runs::{PROFILE, State, front_csv};
use crate::teams::views::text::results;

#[derive(Subcommand)]
pub(crate) enum Group {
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
pub(crate) enum Command {
    Score(boards::Score),
    Random(boards::Random),
    Apply(boards::Apply),
    Tree(boards::Tree),
    Evolve(Box<evolve::Evolve>),
}

impl Group {
    pub(crate) fn run(self, puzzle: &Teams) -> anyhow::Result<()> {
        let Self::Teams(command) = self;
        match command {
            Command::Score(command) => command.run(),
            Command::Random(command) => command.run(),
            Command::Apply(command) => command.run(),
            Command::Tree(command) => command.run(),
            Command::Evolve(command) => command.run(puzzle),
        }
    }
}

/// The text of `rooklab inspect`. The front goes to `csv`, if that is wanted.
pub(crate) fn inspect(run: &Run, csv: Option<&mut Vec<u8>>) -> Result<String, Error> {
    let (search, State { evolution, .. }) = State::read(run)?;
    if let Some(csv) = csv {
        *csv = front_csv(&evolution);
    }
    let facts = table::facts(text::facts(&run.record, &PROFILE));
    Ok(format!("{facts}\n{}", results(&search, &evolution)))
}
