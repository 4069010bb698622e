//! Teams in the harness: board files, evolution as a job, and its rows.

mod boards;
mod built_in;
mod job;
pub(crate) mod measures;
mod outside;
mod profile;
mod protocol;
mod rows;
mod settings;
mod state;

pub(crate) use boards::{read_board, read_boards};
pub(crate) use job::EvolutionJob;
pub(crate) use profile::PROFILE;
pub(crate) use rows::{GENERATIONS, IMPROVEMENTS, front_csv, score_csv, tree_csv};
pub(crate) use settings::{Settings, complete, register, within};
pub(crate) use state::State;
