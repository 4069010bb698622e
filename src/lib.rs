//! Learning experiments on two chess puzzles.
//!
//! A [`Lab`] is the whole command line with components of your own, and opens the runs that it has
//! saved. [`endgame`] has the rules of king and rook against king, and what agents and strategies are
//! written with. [`teams`] scores and varies boards of up to five armies.

// Some of the crate serves the extension alone. The build with that feature finds what is unused.
#![cfg_attr(not(feature = "python"), allow(dead_code, unused_imports))]

mod cli;
mod codec;
pub mod endgame;
mod harness;
mod input;
mod lab;
mod migrate;
mod params;
#[cfg(feature = "python")]
mod python;
pub mod teams;
#[cfg(test)]
mod testing;

pub use harness::LoadError;
pub use input::{Fault, ParseError};
pub use lab::Lab;
pub use params::{ParamError, Params};
