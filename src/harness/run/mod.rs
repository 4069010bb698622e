//! A run: one [`Job`] in one folder, driven by the one loop that all puzzles share.

mod checkpoint;
mod config;
mod cost;
mod driver;
mod folder;
mod format;
mod goal;
mod job;
mod lease;
mod lock;
mod log;
mod param_flags;
mod record;
mod rows;
mod saved;
pub(crate) mod text;
mod writer;

pub(crate) use checkpoint::Stored;
pub(crate) use config::{Config, Launch, Resumed, RunSpec, flag_value, flag_words, settings_table};
pub(crate) use cost::Cost;
pub(crate) use driver::{Finished, Observer, drive};
pub(crate) use folder::{DESCRIPTION, INPUTS, is_empty_but_for, is_run};
pub(crate) use format::{Version, encode};
pub(crate) use goal::{Goal, Total};
pub(crate) use job::{Description, Ending, InputCopy, Job, Progress, Revision, Stop};
pub(crate) use lock::Lock;
pub(crate) use log::{LogSpec, Logs};
#[allow(unused_imports)]
pub(crate) use param_flags::{PARAM_PREFIX, ParamFlags};
pub(crate) use saved::Saved;
pub(crate) use writer::Writer;
