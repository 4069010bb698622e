//! King and rook against king.
//!
//! A [`Game`] plays by some [`Rules`]. A [`Solver`] searches it for mates, ordered by a
//! [`Heuristic`] and by the [`Experience`] that a [`Training`] has gathered. The [`Tablebase`]
//! says how far the result is from perfect.

mod chess;
mod commands;
mod error;
mod experience;
mod game;
mod heuristic;
mod learning;
mod problems;
mod puzzle;
mod rules;
pub(crate) mod runs;
mod script;
mod search;
mod tablebase;
mod views;

pub use chess::{IllegalPosition, InvalidSize, Move, Piece, Position, Size, Square};
pub use error::Error;
pub use experience::{Experience, Knowledge};
pub use game::{Game, Step};
pub use heuristic::{BoxHeuristic, Heuristic};
pub(crate) use learning::Bookmark;
pub use learning::{Training, TrainingSettings};
pub use problems::{Problem, ProblemFile, Sampler};
pub(crate) use puzzle::Endgame;
pub use rules::{Defender, Origin, Rules};
pub use search::{Learner, Outcome, SearchSettings, Solution, Solver, Strategy, Turn};
pub use tablebase::Tablebase;
