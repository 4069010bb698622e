//! The board of an experiment.

use std::path::{Path, PathBuf};

use super::rows::GENERATIONS;
use super::{EvolutionJob, EvolutionOverrides, read_board};
use crate::harness::files::Warn;
use crate::harness::run::LogSpec;
use crate::harness::study::{Setting, Settings, Subject};
use crate::input::Fault;
use crate::teams::Board;

impl Subject for EvolutionJob {
    const INPUT_KEYS: &'static [&'static str] = &["board"];
    const INPUTS_DEPEND_ON: &'static [&'static str] = &["teams"];
    const CURVE: LogSpec = GENERATIONS;

    fn inputs(
        settings: &Settings,
        overrides: &EvolutionOverrides,
        folder: &Path,
        warn: Warn,
    ) -> Result<Option<Board>, Fault> {
        let read = |setting: &Setting| {
            let file = folder.join(setting.parse::<PathBuf>()?);
            read_board(&file, overrides.teams, warn).map_err(|error| setting.fault(error))
        };
        settings.get("board").map(read).transpose()
    }
}
