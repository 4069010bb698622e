//! Learning experiments on two chess puzzles.
//!
//! A [`Lab`] is the whole command line with components of your own, and opens the runs that it has
//! saved. [`endgame`] has the rules of king and rook against king, and what agents and strategies are
//! written with. [`teams`] scores and varies boards of up to five armies.

mod cli;
mod codec;
pub mod endgame;
mod harness;
mod input;
mod lab;
mod migrate;
mod params;
pub mod teams;
#[cfg(test)]
mod testing;

pub use harness::LoadError;
pub use input::{Fault, ParseError};
pub use lab::Lab;
pub use params::{ParamError, Params};
