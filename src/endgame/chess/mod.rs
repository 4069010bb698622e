//! The chess in the endgame: squares, legal positions, White's moves and Black's safe squares.

mod directions;
mod moves;
mod position;
mod square;
mod surroundings;

pub(crate) use directions::Directions;
pub(crate) use moves::MOST_MOVES;
pub use moves::{Move, Piece};
pub use position::{IllegalPosition, Position};
pub(crate) use position::{Key, Placement};
pub use square::{InvalidSize, Size, Square};
pub(crate) use surroundings::{BlackOptions, Surroundings};
