//! A run: one [`Job`] in one folder, driven by the one loop that all puzzles share.

mod checkpoint;
mod code;
mod config;
mod cost;
mod driver;
mod folder;
mod goal;
mod job;
mod lock;
mod log;
mod saved;
mod settings;
pub(crate) mod text;
mod view;
mod writer;

pub(crate) use super::LogSpec;
pub(crate) use checkpoint::{Stored, Version, encode};
pub(crate) use code::Ledger;
pub(crate) use config::{Config, Launch, Resumed, RunSpec};
pub(crate) use cost::Cost;
pub(crate) use driver::{Finished, drive};
pub(crate) use folder::{DESCRIPTION, INPUTS, is_empty_but_for, is_run, last_error};
pub(crate) use goal::{Goal, Total};
pub(crate) use job::{Description, Ending, InputCopy, Job, Progress, Revision, Stop};
pub(crate) use lock::Lock;
pub(crate) use log::Logs;
pub(crate) use saved::{Registry, Saved};
pub(crate) use settings::{
    PARAM_PREFIX, ParamFlags, SOLVER, flag_value, flag_words, param_name, param_text,
    settings_table,
};
pub(crate) use writer::Writer;
