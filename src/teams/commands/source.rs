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
        match (&self.board, self.teams) {
            (Some(path), teams) => Ok(read_board(path, teams, &mut console::warn)?),
            (None, None) => Ok(Board::example()),
            (None, Some(teams)) => Board::example().with_teams(teams).map_err(|_| {
                anyhow!("the example board has five teams; for {teams}, name a board file")
            }),
        }
    }
}
