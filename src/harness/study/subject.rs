//! What a study needs to know of a problem, beyond running it.

use std::path::Path;

use super::Settings;
use crate::harness::files::Warn;
use crate::harness::run::{Job, LogSpec};
use crate::input::Fault;

pub(crate) trait Subject:
    Job<Overrides: Clone + Send + Sync, Inputs: Clone + Default + Send + Sync> + Send
{
    /// The keys that stand for inputs, where the command takes files.
    const INPUT_KEYS: &'static [&'static str];
    /// The other settings that decide what those inputs are.
    const INPUTS_DEPEND_ON: &'static [&'static str] = &[];
    /// The log whose rows make up `study.csv`.
    const CURVE: LogSpec;

    /// Reads or draws the inputs that `settings` name. Paths are relative to `folder`.
    fn inputs(
        settings: &Settings,
        overrides: &Self::Overrides,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self::Inputs, Fault>;
}
