//! The game: squares, positions and White's moves, Black's replies, and the shortest mates.

mod directions;
mod game;
mod moves;
mod position;
mod script;
mod square;
mod surroundings;
mod tablebase;
mod variant;

pub(crate) use directions::Directions;
pub use game::{Game, Step};
pub(crate) use moves::MOST_MOVES;
pub use moves::{Move, Piece};
pub use position::{IllegalPosition, Position};
pub(crate) use position::{Key, Placement};
pub use square::{InvalidSize, Size, Square};
pub(crate) use surroundings::{BlackOptions, Surroundings};
pub use tablebase::Tablebase;
pub(crate) use variant::StoredRules;
pub use variant::{Defender, Origin, Rules};
