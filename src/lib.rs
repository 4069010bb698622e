//! Learning experiments on two chess puzzles.

pub mod endgame;
mod input;

pub use input::{Fault, ParseError};
