//! Swap mutation of a piece and an empty square.

use super::{Breeding, Definition, Method};
use crate::teams::Board;

pub(super) const DEFINITION: Definition = Definition {
    name: "move",
    revision: 1,
    description: "one piece goes to an empty square",
    weight: 1.0,
    places_pieces: false,
    method: Method::Variation(vary),
};

fn vary(mut board: Board, breeding: &mut Breeding) -> Option<Board> {
    let from = breeding.square(&board, Option::is_some)?;
    let to = breeding.square(&board, Option::is_none)?;
    board.cells.swap(from, to);
    Some(board)
}
