//! Results as people see them. Nothing here reads or writes a file.

pub(crate) mod compare;
pub(crate) mod endgame;
mod html;
pub(crate) mod numbers;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod study;
pub(crate) mod table;
pub(crate) mod teams;
pub(crate) mod watch;
