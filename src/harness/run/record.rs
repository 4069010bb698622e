//! What the loop keeps about a run, beside the state of its job.

use std::collections::{BTreeMap, BTreeSet};

use super::checkpoint::{self, Version};
use super::goal::Target;
use super::log::LogPrefix;
use super::{Job, Revision};
use crate::harness::Profile;

#[derive(Debug, Clone)]
pub(super) struct Record {
    /// The puzzle's [`Profile::tag`].
    pub tag: u32,
    /// The version of the program that started the run.
    pub program: String,
    pub seed: u64,
    /// The run that it started from, as the user spelt it.
    pub from: Option<String>,
    pub target: Target,
    pub logs: Vec<LogPrefix>,
    /// Its writer ended in order, so rows beyond the prefixes are not the writer's.
    pub closed: bool,
    /// Empty in version 1, where each job's state holds its settings.
    pub settings: toml::Table,
    /// All that have worked on it. Empty in version 1, which had only first revisions.
    pub revisions: BTreeSet<Revision>,
}

impl Record {
    /// Notes that `job` is about to work, and returns those of its algorithms that have changed.
    pub(super) fn admit(&mut self, job: &dyn Job) -> Vec<Revision> {
        let is_known = |new: &Revision| {
            self.revisions.iter().any(|old| old.algorithm == new.algorithm && old != new)
        };
        let mut changed = job.revisions();
        changed.retain(|new| is_known(new) && !self.revisions.contains(new));
        self.revisions.extend(job.revisions());
        changed
    }

    /// The text of `run.toml`.
    pub(super) fn description(&self, puzzle: &Profile) -> String {
        let mut table = toml::Table::new();
        table.insert("program".into(), format!("rooklab {}", self.program).into());
        table.insert("format".into(), (Version::LATEST as u32).into());
        table.insert("problem".into(), puzzle.name.into());
        table.insert("seed".into(), (self.seed as i64).into());
        table.extend(self.from.clone().map(|from| ("from".to_owned(), from.into())));
        table.insert("settings".into(), self.settings.clone().into());
        let mut revisions = BTreeMap::<_, Vec<_>>::new();
        for Revision { algorithm, number } in &self.revisions {
            revisions.entry(algorithm.as_str()).or_default().push(*number);
        }
        table.insert("revisions".into(), revisions.into());
        format!("# For people to read. Resuming uses {} alone.\n{table}", checkpoint::FILE)
    }
}
