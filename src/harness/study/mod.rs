//! A study: the runs that one experiment file asks for.
//!
//! An [`Experiment`] is the file as written. Its [`Plan`] is the checked list of runs. The pool or
//! Slurm carries those out, and `collect` gathers their rows by the [`Manifest`] alone.

mod collect;
mod experiment;
mod flags;
mod folder;
mod inputs;
mod manifest;
mod plan;
mod pool;
mod resolver;
mod setting;
pub(crate) mod slurm;
pub(crate) mod text;
mod typography;

pub(crate) use collect::collect;
pub(crate) use experiment::Experiment;
pub(crate) use folder::Claim;
pub(crate) use inputs::Inputs;
pub(crate) use manifest::Manifest;
pub(crate) use plan::{Plan, PlannedRun};
pub(crate) use pool::{Event, Workers};
pub(crate) use setting::{Setting, SettingTable};

/// The files in a study's folder that only `run` may write.
pub(crate) const FILES: [&str; 2] = [manifest::FILE, collect::FILE];
/// The report in a study's folder.
pub(crate) const REPORT: &str = "report.html";
