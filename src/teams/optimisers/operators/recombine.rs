//! One-point crossover of two parents, in two dimensions.

use rand::RngExt;

use super::{Breeding, Definition, Method};
use crate::teams::Board;

pub(super) const DEFINITION: Definition = Definition {
    name: "recombine",
    revision: 1,
    description: "one side of a cut comes from one parent, and the other side from another",
    weight: 1.0,
    places_pieces: false,
    method: Method::Variation(vary),
};

#[expect(clippy::unnecessary_wraps, reason = "every variation has this signature")]
fn vary(mut board: Board, breeding: &mut Breeding) -> Option<Board> {
    let (mate, size) = ((breeding.mate)(breeding.random), board.size());
    let cut = breeding.random.random_range(1..size);
    let (left, top) = if breeding.random.random() { (cut, 0) } else { (0, cut) };
    for (row, source) in board.cells.chunks_exact_mut(size).zip(mate.rows()).skip(top) {
        row[left..].copy_from_slice(&source[left..]);
    }
    Some(board)
}
