//! Teams: up to five armies on one board, with few attacks and no weak team.

mod board;
mod commands;
mod error;
mod formats;
mod optimisers;
mod puzzle;
mod runs;
#[cfg(test)]
mod testing;
mod views;

pub use board::{Attack, Board, Kind, Operation, Piece, Score, Square, Team, Value};
pub use error::Error;
pub use optimisers::{
    Algorithm, Breeding, Evolution, Generation, Improvement, Level, NodeCount, Operator,
    OperatorRecord, Reached, Settings, Tree, Variation, Weights,
};
pub(crate) use puzzle::Teams;
