//! Everything between the two problems and the disk: runs, their logs, and studies of many runs.

pub(crate) mod cells;
pub(crate) mod choice;
pub(crate) mod commands;
pub(crate) mod compare;
pub(crate) mod console;
mod error;
pub(crate) mod files;
pub(crate) mod numbers;
pub(crate) mod plot;
mod protection;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod study;

pub(crate) use error::Error;
pub use error::LoadError;
pub(crate) use protection::protection;
