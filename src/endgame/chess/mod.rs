//! The chess in the endgame: squares, legal positions, White's moves and Black's safe squares.

mod moves;
mod position;
mod square;
mod surroundings;

pub use moves::{Move, Piece};
pub use position::{IllegalPosition, Position};
pub(crate) use position::{Key, Placement};
pub use square::{InvalidSize, Size, Square};
pub(crate) use surroundings::{Directions, Plight, Surroundings};
