//! Random resetting of one square.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Breeding, Definition, Method};
use crate::teams::{Board, Piece};

pub(super) const DEFINITION: Definition = Definition {
    name: "place",
    revision: 1,
    description: "a random piece is put on a random square",
    weight: 1.0,
    places_pieces: true,
    method: Method::Variation(vary),
};

fn vary(mut board: Board, Breeding { kinds, random, .. }: &mut Breeding) -> Option<Board> {
    let piece = Piece { team: *board.teams().choose(random)?, kind: *kinds.choose(random)? };
    board.cells[random.random_range(0..board.cells.len())] = Some(piece);
    Some(board)
}
