//! What several commands have in common.

pub(super) mod console;
pub(super) mod focus;
pub(super) mod output;
pub(super) mod progress;
pub(super) mod report;
pub(super) mod run_flags;
pub(super) mod selection;
pub(super) mod signals;
pub(super) mod study;
pub(super) mod usage;
