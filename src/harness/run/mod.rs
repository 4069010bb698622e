//! A run: one [`Job`] in one folder, driven by the one loop that all puzzles share.

mod checkpoint;
mod driver;
mod folder;
mod goal;
mod job;
mod lease;
mod lock;
mod log;
mod recipe;
mod record;
mod revision;
mod rows;
mod saved;
pub(crate) mod text;
mod writer;

pub(crate) use checkpoint::{Stored, Version, encode};
pub(crate) use driver::{Ending, Finished, Observer, drive};
pub(crate) use folder::{DESCRIPTION, INPUTS, is_empty_but_for, is_run};
pub(crate) use goal::{Goal, Total};
pub(crate) use job::{Job, Stop};
pub(crate) use lock::Lock;
pub(crate) use log::{LogSpec, Logs};
pub(crate) use recipe::{Recipe, Request, Resumed, flag_value, settings_table};
pub(crate) use revision::Revision;
pub(crate) use saved::Saved;
