//! The puzzle's own crossover, which acts on one board: a cyclic shift of its rows or columns.

use rand::RngExt;

use super::{Breeding, Definition, Method};
use crate::teams::Board;

pub(super) const DEFINITION: Definition = Definition {
    name: "crossover",
    revision: 1,
    description: "the two sides of a horizontal or vertical cut change places",
    weight: 1.0,
    places_pieces: false,
    method: Method::Variation(vary),
};

#[expect(clippy::unnecessary_wraps, reason = "every variation has this signature")]
fn vary(mut board: Board, breeding: &mut Breeding) -> Option<Board> {
    let cut = breeding.random.random_range(1..board.size());
    if breeding.random.random() {
        board.swap_rows_at(cut);
    } else {
        board.swap_columns_at(cut);
    }
    Some(board)
}
