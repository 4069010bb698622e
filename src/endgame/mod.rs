//! King and rook against king.
//!
//! A [`Game`] plays by some [`Rules`]. A [`Solver`] searches it for mates, ordered by a
//! [`Heuristic`] and by the [`Experience`] that a [`Training`] has gathered. The [`Tablebase`]
//! says how far the result is from perfect. A [`SearchStrategy`] of your own plays through the same
//! counted gateway, [`Search`], as those that are built in.

mod chess;
mod commands;
mod error;
mod experience;
mod game;
mod heuristics;
mod learning;
mod network;
mod notation;
mod problems;
mod puzzle;
mod referee;
mod rules;
pub(crate) mod runs;
mod script;
mod search;
mod tablebase;
mod tuple;
mod views;

pub use chess::{IllegalPosition, InvalidSize, Move, Piece, Position, Size, Square};
pub use error::Error;
pub use experience::{Experience, Knowledge};
pub use game::{Game, Step};
pub use heuristics::{BoxHeuristic, Heuristic};
pub use learning::{Training, TrainingSettings};
pub use problems::{Problem, ProblemFile, Sampler};
pub(crate) use puzzle::Endgame;
pub use referee::{Marking, Referee, Ruling, Verdict};
pub use rules::{Defender, Origin, Rules};
pub use search::{
    Expansion, Halt, Learner, NodeId, Outcome, Search, SearchSettings, SearchStrategy, Solution,
    Solver, Strategy, Tried, Turn,
};
pub use tablebase::Tablebase;
