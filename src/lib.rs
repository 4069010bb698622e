//! Learning experiments on two chess puzzles.

mod input;

pub use input::{Fault, ParseError};
