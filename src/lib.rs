//! Learning experiments on two chess puzzles.
//!
//! [`endgame`] searches for mates with king and rook, and learns to do so more cheaply.
//! [`load_experience`] opens what `rooklab train` has saved. [`teams`] scores and varies
//! boards of up to five armies.

#[doc(hidden)]
pub mod cli {
    /// What the first release's binary called.
    #[must_use]
    pub fn main() -> std::process::ExitCode {
        crate::Lab::new().main()
    }
}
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
pub use lab::{Lab, load_experience};
pub use params::{ParamError, Params};
