//! King and rook against king.
//!
//! A [`Game`] plays by some [`Rules`]. A [`Solver`] searches it for mates, ordered by a
//! [`Heuristic`] and by the [`Experience`] that a [`Training`] has gathered. The [`Tablebase`]
//! says how far the result is from perfect. A [`SearchStrategy`] of your own plays through the same
//! counting [`Search`] as those that are built in, and an [`Agent`] of your own learns in the same
//! counting [`Env`].

pub(crate) mod agents;
mod commands;
mod error;
mod formats;
mod puzzle;
mod rules;
pub(crate) mod runs;
mod search;
mod views;

pub use agents::{Agent, Training, TrainingSettings};
pub use error::Error;
pub use formats::problems::{Problem, ProblemFile, Sampler};
pub use formats::referee::{Marking, Referee, Ruling, Verdict};
pub(crate) use puzzle::Endgame;
pub use rules::{
    Defender, Game, IllegalPosition, InvalidSize, Move, Origin, Piece, Position, Rules, Size,
    Square, Step, Tablebase,
};
pub use search::{
    BoxHeuristic, Env, Expansion, Experience, Halt, Heuristic, Knowledge, Learner, NodeId, Outcome,
    Search, SearchSettings, SearchStrategy, Solution, Solver, Strategy, Tried, Turn,
};
