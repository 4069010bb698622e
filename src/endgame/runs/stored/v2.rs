//! A training in format version 2. Its settings are in the run's record.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub(super) use super::v1::{Cursor, EpochRow, Problem, Set};
use crate::endgame::Experience;

#[derive(Serialize, Deserialize)]
pub(super) struct Training<'a> {
    pub train: Vec<Problem<'a>>,
    pub test: Vec<Problem<'a>>,
    pub cursor: Cursor,
    pub curve: Vec<EpochRow>,
    pub current: EpochRow,
    pub experience: Cow<'a, Experience>,
}
