//! Teams: up to five armies on one board, with few attacks and no weak team.

mod attacks;
mod board;
mod commands;
mod error;
mod evolution;
mod file;
mod front;
mod operation;
mod piece;
mod puzzle;
mod random;
mod runs;
mod stored;
#[cfg(test)]
mod testing;
mod tree;
mod value;
mod views;

pub use attacks::{Attack, Score};
pub use board::{Board, Square};
pub use error::Error;
pub use evolution::{
    Algorithm, Evolution, Generation, Improvement, Operator, OperatorRecord, Settings, Weights,
};
pub use operation::Operation;
pub use piece::{Kind, Piece, Team};
pub(crate) use puzzle::Teams;
pub use tree::{Level, NodeCount, Reached, Tree};
pub use value::Value;
