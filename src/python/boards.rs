//! Teams' boards as arrays. A cell is 0 if it is empty, and otherwise `1 + 5 * team + kind`.

use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use strum::VariantArray;

use super::{in_background, table};
use crate::teams::{Board, Kind, Piece};

const KINDS: i64 = Kind::VARIANTS.len() as i64;

pub(super) fn to_array<'py>(py: Python<'py>, board: &Board) -> Bound<'py, PyArray2<i64>> {
    let number = |piece: Piece| 1 + KINDS * piece.team as i64 + piece.kind as i64;
    table(py, board.cells.iter().map(|cell| cell.map_or(0, number)).collect(), board.size())
}

/// The board with these `cells` in the game of `like`.
pub(super) fn from_cells(like: &Board, cells: &[i64]) -> Result<Board, String> {
    let (teams, last) = (like.teams(), KINDS * like.teams().len() as i64);
    if let Some(wrong) = cells.iter().find(|cell| !(0..=last).contains(cell)) {
        let teams = teams.len();
        return Err(format!(
            "with {teams} teams, cells must be from 0 to {last}, but one is {wrong}"
        ));
    }
    Ok(like.filled(|at| {
        let (team, kind) = ((cells[at] - 1) / KINDS, (cells[at] - 1) % KINDS);
        (cells[at] > 0)
            .then(|| Piece { team: teams[team as usize], kind: Kind::VARIANTS[kind as usize] })
    }))
}

fn empty(size: usize, teams: usize) -> PyResult<Board> {
    Board::empty(size, teams).map_err(|cause| PyValueError::new_err(cause.to_string()))
}

/// The attack count of each of some square boards, and the value of its weakest team.
#[pyfunction]
#[expect(clippy::type_complexity, reason = "it is a pair of arrays")]
pub(super) fn score<'py>(
    py: Python<'py>,
    boards: PyReadonlyArray3<i64>,
    teams: usize,
) -> PyResult<(Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<f64>>)> {
    let (like, cells) = (empty(boards.shape()[1], teams)?, boards.as_slice()?.to_vec());
    let scores = in_background(py, cells.len(), || {
        let score = |(number, cells)| {
            let board =
                from_cells(&like, cells).map_err(|cause| format!("board {number}: {cause}"))?;
            Ok((board.attack_count() as i64, board.weakest_value().points()))
        };
        cells.chunks_exact(like.cells.len()).enumerate().map(score).collect::<Result<_, String>>()
    });
    let (attacks, weakest): (Vec<_>, Vec<_>) = scores.map_err(PyValueError::new_err)?;
    Ok((attacks.into_pyarray(py), weakest.into_pyarray(py)))
}

/// The text of a board file for a square board.
#[pyfunction]
pub(super) fn board_file(board: PyReadonlyArray2<i64>, teams: usize) -> PyResult<String> {
    let board = from_cells(&empty(board.shape()[0], teams)?, board.as_slice()?);
    Ok(format!("{:#}", board.map_err(PyValueError::new_err)?))
}
