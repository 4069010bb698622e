//! `rooklab teams random`.

use clap::Args;

use crate::harness::{Blame, Error, console};
use crate::teams::Board;
use crate::teams::runs::{board_size, team_count};

/// As many as the example has.
const PIECES: usize = 12;

/// Print a random board file, on which every team has a piece
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab teams random --seed 1 > root.txt
  rooklab teams random --size 6 --teams 3 --count 9 --seed 2 | rooklab teams tree - --depth 3")]
pub(crate) struct Random {
    /// The squares along a side, 2 to 64
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = board_size())]
    size: usize,
    /// The number of teams, 2 to 5
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = team_count())]
    teams: usize,
    /// The number of pieces [default: 12, or as many as fit]
    #[arg(long, value_name = "PIECES")]
    count: Option<usize>,
    /// The seed of the random choice; another seed gives another board
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Random {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let pieces = self.count.unwrap_or(PIECES.min(self.size * self.size));
        let board = Board::random(self.size, self.teams, pieces, self.seed).map_err(|error| {
            Error::refused(format!("{error}; change --count, --teams or --size"), Blame::Settings)
        })?;
        Ok(console::print(format_args!("{board:#}"))?)
    }
}
