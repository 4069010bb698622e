//! King and rook against king.
//!
//! A [`Game`] plays by some [`Rules`], and the [`Tablebase`] knows its shortest mates. A
//! [`SearchStrategy`] looks for a mate through a counting [`Search`], which a [`Heuristic`] orders.
//! An [`Agent`] learns in a counting [`Env`]. A [`Player`] solves with what a run has learnt.

pub(crate) mod agents;
pub(crate) mod commands;
mod error;
pub(crate) mod formats;
mod puzzle;
pub(crate) mod rules;
pub(crate) mod runs;
pub(crate) mod search;
pub(crate) mod settings;
#[cfg(test)]
mod testing;
mod views;

pub use agents::{Agent, Env};
pub use error::Error;
pub use formats::problems::Problem;
pub(crate) use puzzle::Endgame;
pub use rules::{
    Defender, Game, IllegalPosition, InvalidSize, Move, Origin, Piece, Position, Rules, Size,
    Square, Step, Tablebase,
};
pub use runs::Player;
pub use search::{
    BoxHeuristic, Expansion, Halt, Heuristic, NodeId, Outcome, Search, SearchSettings,
    SearchStrategy, Solution, Strategy, Tried, Turn,
};
