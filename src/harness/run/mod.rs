//! A run as it is stored: one [`Job`] in one folder, with its record, its logs and its views.

pub(crate) mod checkpoint;
pub(crate) mod folder;
mod job;
mod lock;
mod log;
mod record;
mod spec;
pub(crate) mod text;
mod view;

pub(crate) use checkpoint::Run;
pub(crate) use job::{Ending, Goal, Job, Profile, Progress, Total};
pub(crate) use lock::Lock;
pub(crate) use log::{LogSpec, Logs};
pub(crate) use record::{Ancestry, Cost, FORMAT, Record};
pub(crate) use spec::{Parent, Request, Revision, Spec};
pub(crate) use view::Views;
