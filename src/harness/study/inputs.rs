//! What a study needs to know of the files that a puzzle's runs are given.

use std::path::Path;

use super::SettingTable;
use crate::harness::files::Warn;
use crate::input::Fault;

/// The inputs of a run, as an experiment file names them.
pub(crate) trait Inputs: Clone {
    /// The puzzle's settings, all optional. Their long flags are the keys of experiment files.
    type Overrides: clap::Args;

    /// The keys that stand for inputs, where the command takes files.
    const KEYS: &'static [&'static str];
    /// The other settings that decide what those inputs are.
    const DEPEND_ON: &'static [&'static str] = &[];

    /// Reads or draws the inputs that `settings` name. Paths are relative to `folder`.
    fn of_cell(
        settings: &SettingTable,
        overrides: &Self::Overrides,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self, Fault>;
}
