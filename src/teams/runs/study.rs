//! The board of an experiment.

use std::path::Path;

use super::{EvolutionOverrides, read_board};
use crate::harness::files::Warn;
use crate::harness::study::{Inputs, Setting, SettingTable};
use crate::input::Fault;
use crate::teams::Board;

impl Inputs for Option<Board> {
    type Overrides = EvolutionOverrides;

    const KEYS: &'static [&'static str] = &["board"];
    const DEPEND_ON: &'static [&'static str] = &["teams"];

    fn of_cell(
        settings: &SettingTable,
        overrides: &EvolutionOverrides,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self, Fault> {
        let read = |setting: &Setting| {
            let file = folder.join(setting.parse::<String>()?);
            read_board(&file, overrides.teams, warn).map_err(|error| setting.fault(error))
        };
        settings.get("board").map(read).transpose()
    }
}
