//! A run: one [`Job`] in one folder, driven by the one loop that both problems share.

mod checkpoint;
mod driver;
mod folder;
mod goal;
mod job;
mod log;
mod saved;
pub(crate) mod text;
mod writer;

pub(crate) use driver::{Ending, Finished, Observer, drive};
pub(crate) use folder::{DESCRIPTION, INPUTS, Lock, is_empty_but_for, is_run};
pub(crate) use goal::Goal;
pub(crate) use job::{Job, Kind, Request, Stop, flag_value, settings_table};
pub(crate) use log::{LogSpec, Logs};
pub(crate) use saved::Saved;
