//! Outside solvers: programs that exchange one JSON object a line with rooklab; see `docs/solvers.md`.
//!
//! This module starts, watches and ends their processes. What the messages say is up to each puzzle.

mod failure;
mod group;
mod message;
mod pipes;
mod process;
mod program;

pub(crate) use failure::{Failure, Patience};
#[cfg(test)]
pub(crate) use message::read;
pub(crate) use process::Process;
pub(crate) use program::{Program, Solver, SolverFlags};

/// The version of the messages, which `start` tells the solver.
pub(crate) const PROTOCOL: u32 = 1;
