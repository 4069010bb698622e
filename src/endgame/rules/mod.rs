//! The game: squares, positions and White's moves, Black's replies, and the shortest mates.

mod game;
mod position;
mod square;
mod surroundings;
mod tablebase;
#[cfg(test)]
mod tests;
mod variant;

pub use game::{Game, Step};
pub(crate) use position::MOST_MOVES;
pub use position::{IllegalPosition, Move, Piece, Position};
pub use square::{InvalidSize, Size, Square};
pub(crate) use square::{Key, Placement};
pub(crate) use surroundings::{BlackOptions, Directions, Surroundings};
pub use tablebase::Tablebase;
pub(crate) use variant::StoredRules;
pub use variant::{Defender, Origin, Rules};
