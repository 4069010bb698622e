//! Mutation of one piece's team.

use rand::RngExt;

use super::{Breeding, Definition, Method};
use crate::teams::Board;

pub(super) const DEFINITION: Definition = Definition {
    name: "recolour",
    revision: 1,
    description: "one piece changes its team",
    weight: 1.0,
    places_pieces: false,
    method: Method::Variation(vary),
};

fn vary(mut board: Board, breeding: &mut Breeding) -> Option<Board> {
    let teams = board.teams();
    let piece = board.cells[breeding.square(&board, Option::is_some)?].as_mut()?;
    let shift = breeding.random.random_range(1..teams.len());
    piece.team = teams[(piece.team as usize + shift) % teams.len()];
    Some(board)
}
