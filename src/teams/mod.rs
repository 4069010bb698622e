//! Teams: up to five armies on one board, with few attacks and no weak team.
//!
//! A [`Board`] has a [`Score`], and a [`Variation`] is an operator for `rooklab teams evolve`.

mod board;
pub(crate) mod commands;
mod optimisers;
mod puzzle;
mod runs;
#[cfg(test)]
mod testing;
mod tree;
mod views;

pub use board::{Attack, Board, Error, Kind, Operation, Piece, Score, Square, Team, Value};
pub use optimisers::{Breeding, Variation};
pub(crate) use puzzle::Teams;
