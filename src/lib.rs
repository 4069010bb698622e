//! Learning experiments on two chess puzzles.
//!
//! [`endgame`] searches for mates with king and rook, and learns to do so more cheaply.
//! [`load_experience`] opens what `rooklab train` has saved.

#[doc(hidden)]
pub mod cli;
pub mod endgame;
mod harness;
mod input;
mod render;

pub use harness::{LoadError, load_experience};
pub use input::{Fault, ParseError};
