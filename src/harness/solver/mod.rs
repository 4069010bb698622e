//! Outside solvers: programs that exchange one JSON object a line with rooklab; see `docs/solvers.md`.
//!
//! This module starts, watches and ends their processes. What the messages say is up to each puzzle.
//! A solver in the Python that has loaded rooklab says the same, through memory.

mod process;
mod program;
mod protocol;
mod sources;

pub(crate) use process::{Process, Stop};
pub(crate) use program::{Program, SolverSettings};
#[cfg(test)]
pub(crate) use protocol::read;
pub(crate) use protocol::{Failure, Link, PROTOCOL, Patience};
pub(crate) use sources::{Ledger, SourceFile};
