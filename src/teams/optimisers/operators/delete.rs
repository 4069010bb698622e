//! The puzzle's own deletion.

use super::{Breeding, Definition, Method};
use crate::teams::Board;

pub(super) const DEFINITION: Definition = Definition {
    name: "delete",
    revision: 1,
    description: "one piece is taken off",
    weight: 1.0,
    places_pieces: false,
    method: Method::Variation(vary),
};

fn vary(mut board: Board, breeding: &mut Breeding) -> Option<Board> {
    board.cells[breeding.square(&board, Option::is_some)?] = None;
    Some(board)
}
