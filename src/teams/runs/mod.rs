//! Teams in the harness: board files, evolution as a job, and its rows.

mod boards;
mod built_in;
mod config;
mod job;
pub(crate) mod measures;
mod outside;
mod overrides;
mod profile;
mod protocol;
mod rows;
mod state;

pub(crate) use boards::{read_board, read_boards};
pub(crate) use config::EvolutionConfig;
pub(crate) use job::EvolutionJob;
pub(crate) use overrides::{EvolutionOverrides, complete, register, within};
pub(crate) use profile::PROFILE;
pub(crate) use rows::{GENERATIONS, IMPROVEMENTS, front_csv, score_csv, tree_csv};
