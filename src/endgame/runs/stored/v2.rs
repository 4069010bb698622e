//! A training in format version 2. Its settings are in the run's record.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub(super) use super::v1::{Cursor, EpochRow, Problem, Set};
use crate::endgame::Experience;
use crate::endgame::learning::StoredPractice;

#[derive(Serialize, Deserialize)]
pub(super) struct Training<'a> {
    pub train: Vec<Problem<'a>>,
    pub test: Vec<Problem<'a>>,
    pub cursor: Cursor,
    pub curve: Vec<EpochRow>,
    pub current: EpochRow,
    pub experience: Cow<'a, Experience>,
    pub practice: Option<StoredPractice>,
    /// Each mate's line, and the positions generated to find it.
    pub logged: Vec<(Cow<'a, [u32]>, u32)>,
    /// An outside solver's epochs, and the JSON of its state. Its command is among the settings.
    pub solver: Option<(u32, Option<Cow<'a, str>>)>,
}
