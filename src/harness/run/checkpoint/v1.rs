//! A run's record in format version 1. Users have stored these, so they never change.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::harness::run::goal::{Target, Total};
use crate::harness::run::log::LogPrefix;
use crate::harness::run::record;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub tag: u32,
    pub program: String,
    pub seed: u64,
    pub from: Option<String>,
    pub rounds: Option<u32>,
    pub more: Option<u32>,
    /// Name, length and checksum.
    pub logs: Vec<(String, u64, u32)>,
    pub closed: bool,
}

impl From<Record> for record::Record {
    fn from(Record { tag, program, seed, from, rounds, more, logs, closed }: Record) -> Self {
        let prefix = |(name, length, checksum)| LogPrefix { name, length, checksum };
        Self {
            tag,
            program,
            seed,
            from,
            // Version 1 kept `--more` after its command had ended.
            target: Target { total: rounds.map(Total::rounds), more: more.filter(|_| !closed) },
            logs: logs.into_iter().map(prefix).collect(),
            closed,
            settings: toml::Table::new(),
            revisions: BTreeSet::new(),
        }
    }
}
