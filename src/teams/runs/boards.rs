//! The boards in users' files.

use std::path::Path;

use crate::harness::Error;
use crate::harness::compare::sheet::{self, Layout};
use crate::harness::files::{Text, Warn};
use crate::input::Fault;
use crate::teams::Board;

const FRONT: Layout =
    Layout { required: &["weakest", "board"], optional: &[], remedy: "a run's front.csv has them" };

/// The board in a file. `teams` overrules the file's own number of teams.
pub(crate) fn read_board(path: &Path, teams: Option<usize>, warn: Warn) -> Result<Board, Error> {
    let text = Text::read(path, warn)?;
    Board::read(&text.content, teams).map_err(|error| text.locate(&error))
}

/// The boards in a board file or a `front.csv`.
pub(crate) fn read_boards(
    path: &Path,
    teams: Option<usize>,
    warn: Warn,
) -> Result<Vec<Board>, Error> {
    let text = Text::read(path, warn)?;
    Board::read_all(&text.content, teams).or_else(|error| match read_front(&text.content, teams) {
        Some(front) => front.map_err(|faults| Error::Faults { file: text.name, faults }),
        None => Err(text.locate(&error)),
    })
}

/// There is none if the text has no rows under the header of a front.
fn read_front(text: &str, teams: Option<usize>) -> Option<Result<Vec<Board>, Vec<Fault>>> {
    let (mut rows, mut has_rows) = (Vec::new(), false);
    let read = sheet::read(text.as_bytes(), &FRONT, |row| {
        has_rows = true;
        let board = Board::read(row.text("board"), teams);
        let board = board.map_err(|error| row.fault(error.faults()[0].message.clone()))?;
        rows.push((board, row.decimal("weakest")?));
        Ok(())
    });
    has_rows.then(|| read.map(|()| in_their_game(rows, teams.is_some())))
}

/// A front does not state its number of teams, but its pieces and its column `weakest` tell it: a
/// team that plays and never has a piece makes every value 0.
fn in_their_game(rows: Vec<(Board, Option<f64>)>, is_given: bool) -> Vec<Board> {
    let (boards, values): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    if is_given || values.iter().flatten().all(|&weakest| weakest == 0.0) {
        return boards;
    }
    let game = |teams| boards.iter().map(|board| board.with_teams(teams).ok()).collect();
    Board::TEAMS.into_iter().find_map(game).unwrap_or(boards)
}
