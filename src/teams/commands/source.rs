//! The board that a command works on.

use std::path::PathBuf;

use anyhow::anyhow;
use clap::Args;

use crate::harness::console;
use crate::teams::Board;
use crate::teams::runs::{read_board, team_count};

#[derive(Args)]
pub(super) struct BoardSource {
    /// A board file; - is standard input [default: the example board]
    pub board: Option<PathBuf>,
    /// The number of teams, 2 to 5 [default: that of the board, else 5]
    #[arg(long, value_name = "K", value_parser = team_count())]
    teams: Option<usize>,
}

impl BoardSource {
    pub(super) fn read(&self) -> anyhow::Result<Board> {
        match &self.board {
            Some(path) => Ok(read_board(path, self.teams, &mut console::warn)?),
            None => example(self.teams),
        }
    }
}

/// The board of a command that is given none.
pub(super) fn example(teams: Option<usize>) -> anyhow::Result<Board> {
    let Some(teams) = teams else { return Ok(Board::example()) };
    let refusal = |_| {
        anyhow!(
            "the example board has five teams; for {teams} teams, name a board file of your own"
        )
    };
    Board::example().with_teams(teams).map_err(refusal)
}
