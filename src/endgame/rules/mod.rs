//! The game: squares, positions and White's moves, Black's replies, and the shortest mates.

mod game;
mod moves;
mod position;
mod script;
mod square;
mod surroundings;
mod tablebase;
mod variant;

pub use game::{Game, Step};
pub(crate) use moves::MOST_MOVES;
pub use moves::{Move, Piece};
pub use position::{IllegalPosition, Position};
pub use square::{InvalidSize, Size, Square};
pub(crate) use square::{Key, Placement};
pub(crate) use surroundings::{BlackOptions, Directions, Surroundings};
pub use tablebase::Tablebase;
pub(crate) use variant::StoredRules;
pub use variant::{Defender, Origin, Rules};
