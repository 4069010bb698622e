//! A run's record in format version 2: that of version 1, and three fields more.

use serde::{Deserialize, Serialize};

use super::v1;
use crate::harness::run::goal::{Target, Total};
use crate::harness::run::log::LogPrefix;
use crate::harness::run::{Revision, record};

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    base: v1::Record,
    effort: u64,
    /// TOML, which takes a new setting without a change of format.
    settings: String,
    revisions: Vec<(String, u32)>,
}

impl From<record::Record> for Record {
    fn from(record: record::Record) -> Self {
        let record::Record { tag, program, seed, from, target, logs, closed, settings, revisions } =
            record;
        let (rounds, more) = (target.total.map(|total| total.rounds), target.more);
        let prefix = |LogPrefix { name, length, checksum }| (name, length, checksum);
        let logs = logs.into_iter().map(prefix).collect();
        Self {
            base: v1::Record { tag, program, seed, from, rounds, more, logs, closed },
            effort: target.total.map_or(0, |total| total.effort),
            settings: settings.to_string(),
            revisions: revisions.into_iter().map(|it| (it.algorithm, it.number)).collect(),
        }
    }
}

impl TryFrom<Record> for record::Record {
    type Error = &'static str;

    fn try_from(Record { base, effort, settings, revisions }: Record) -> Result<Self, Self::Error> {
        let revision = |(algorithm, number)| Revision { algorithm, number };
        Ok(Self {
            target: Target {
                total: base.rounds.map(|rounds| Total { rounds, effort }),
                more: base.more,
            },
            settings: settings.parse().or(Err("its settings cannot be decoded"))?,
            revisions: revisions.into_iter().map(revision).collect(),
            ..base.into()
        })
    }
}
