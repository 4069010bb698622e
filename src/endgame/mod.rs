//! King and rook against king.
//!
//! A [`Game`] plays by some [`Rules`]. A [`Solver`] searches it for mates, ordered by a
//! [`Heuristic`] and by the [`Experience`] that a [`Training`] has gathered. The [`Tablebase`]
//! says how far the result is from perfect. A [`SearchStrategy`] of your own plays through the same
//! counted gateway, [`Search`], as those that are built in.

mod commands;
mod error;
mod experience;
mod formats;
mod heuristics;
mod learning;
mod network;
mod puzzle;
mod rules;
pub(crate) mod runs;
mod search;
mod tuple;
mod views;

pub use error::Error;
pub use experience::{Experience, Knowledge};
pub use formats::problems::{Problem, ProblemFile, Sampler};
pub use formats::referee::{Marking, Referee, Ruling, Verdict};
pub use heuristics::{BoxHeuristic, Heuristic};
pub use learning::{Training, TrainingSettings};
pub(crate) use puzzle::Endgame;
pub use rules::{
    Defender, Game, IllegalPosition, InvalidSize, Move, Origin, Piece, Position, Rules, Size,
    Square, Step, Tablebase,
};
pub use search::{
    Expansion, Halt, Learner, NodeId, Outcome, Search, SearchSettings, SearchStrategy, Solution,
    Solver, Strategy, Tried, Turn,
};
