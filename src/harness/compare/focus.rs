//! Which of the results count.

use serde::{Deserialize, Serialize};

/// By default they are those of the last round, on the test set if any.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Focus {
    pub round: Option<u32>,
    pub set: Option<Set>,
    /// The most work that counts, in a puzzle that has a unit for it.
    pub effort: Option<u64>,
}

/// Problems that are learnt from, or only measured on. It is stored in checkpoints.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[derive(Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Set {
    Train,
    Test,
}
