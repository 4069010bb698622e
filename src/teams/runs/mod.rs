//! Teams in the harness: settings, evolution as a job, its files and its measures.

pub(crate) mod evolved;
mod files;
mod job;
pub(crate) mod measures;
mod outside;
mod settings;
mod state;

pub(crate) use files::{PROFILE, front_csv, read_board, read_boards, score_csv, tree_csv};
pub(crate) use job::EvolutionJob;
pub(crate) use settings::{Settings, complete, taken_names, within};
pub(crate) use state::State;
