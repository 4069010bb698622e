//! A run as it is stored: one [`Job`] in one folder, with its record, its logs and its views.

pub(crate) mod checkpoint;
pub(crate) mod folder;
mod job;
mod log;
pub(crate) mod record;
mod spec;

pub(crate) use checkpoint::Run;
pub(crate) use folder::Lock;
pub(crate) use job::{Best, Ending, Goal, Job, Profile, Progress, Target, Total};
pub(crate) use log::{LogPrefix, LogSpec, Logs, Views, make_room};
pub(crate) use record::{Ancestry, Cost, FORMAT, Record};
pub(crate) use spec::{Parent, Request, Revision, Spec};
