//! Teams in the harness: board files, evolution as a job, and its rows.

mod job;
pub(crate) mod measures;
mod overrides;
mod rows;
mod subject;

use std::path::Path;

pub(crate) use job::{EvolutionJob, VIEWS};
pub(crate) use overrides::{EvolutionOverrides, team_count};
pub(crate) use rows::{GENERATIONS, front_csv, score_csv, tree_csv};

use crate::harness::Error;
use crate::harness::files::{Text, Warn};
use crate::teams::Board;

/// The board in a file. `teams` overrules the file's own number of teams.
pub(crate) fn read_board(path: &Path, teams: Option<usize>, warn: Warn) -> Result<Board, Error> {
    let text = Text::read(path, warn)?;
    Board::read(&text.content, teams).map_err(|error| text.locate(&error))
}
