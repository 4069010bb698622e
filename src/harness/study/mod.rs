//! A study: the runs that one experiment file asks for.
//!
//! An [`Experiment`] is the file as written. Each of its cells is tried on a job, and the [`Plan`]
//! lists the runs of those cells. The pool or Slurm carries the runs out, and [`collect()`] gathers
//! their rows by the [`Manifest`] alone.

pub(crate) mod apart;
mod cells;
mod collect;
mod experiment;
mod manifest;
mod plan;
mod pool;
mod setting;
pub(crate) mod slurm;
mod stock;

pub(crate) use collect::collect;
pub(crate) use experiment::Experiment;
pub(crate) use manifest::{Claim, Manifest};
pub(crate) use plan::{Plan, PlannedRun};
pub(crate) use pool::carry_out;
pub(crate) use setting::{Setting, SettingTable};
pub(crate) use stock::Found;

/// The files in a study's folder that only `run` may write.
pub(crate) const FILES: [&str; 2] = [manifest::FILE, collect::FILE];
/// The report in a study's folder.
pub(crate) const REPORT: &str = "report.html";
