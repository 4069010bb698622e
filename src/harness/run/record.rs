//! What the loop keeps about a run, beside the state of its job.

use std::collections::{BTreeMap, BTreeSet};

use super::cost::Ancestry;
use super::format::{Version, decode, encode};
use super::goal::{Target, Total};
use super::job::Revision;
use super::log::LogPrefix;
use crate::harness::Profile;

#[derive(Debug, Clone)]
pub(super) struct Record {
    /// The puzzle's [`Profile::tag`].
    pub tag: u32,
    /// The version of the program that started the run.
    pub program: String,
    pub seed: u64,
    /// The runs that it started from, as the user spelt them.
    pub sources: Vec<String>,
    pub ancestry: Ancestry,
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
    /// Appends it in the latest format. Each version adds its fields to those of the one before.
    pub(super) fn encode(&self, bytes: &mut Vec<u8>) {
        let Self { tag, program, seed, sources, ancestry, target, logs, closed, .. } = self;
        let rounds = target.total.map(|total| total.rounds);
        encode(&(tag, program, seed, sources.first(), rounds, target.more, logs, closed), bytes);
        // TOML takes a new setting without a change of format.
        let effort = target.total.map_or(0, |total| total.effort);
        encode(&(effort, self.settings.to_string(), &self.revisions), bytes);
        encode(&(sources.get(1..).unwrap_or_default(), ancestry), bytes);
    }

    /// Takes a record of any version off the start of `bytes`.
    pub(super) fn decode(bytes: &mut &[u8], version: Version) -> Result<Self, String> {
        let (tag, program, seed, first_source): (_, _, _, Option<String>) = decode(bytes)?;
        let (rounds, more, logs, closed): (Option<u32>, Option<u32>, _, bool) = decode(bytes)?;
        let (effort, settings, revisions): (u64, String, _) =
            if version >= Version::V2 { decode(bytes)? } else { Default::default() };
        let (other_sources, ancestry): (Vec<String>, _) = if version >= Version::V3 {
            decode(bytes)?
        } else {
            (Vec::new(), Ancestry::unrecorded(first_source.is_some()))
        };
        let target = Target {
            total: rounds.map(|rounds| Total { rounds, effort }),
            // Version 1 kept `--more` after its command had ended.
            more: more.filter(|_| version > Version::V1 || !closed),
        };
        let sources = first_source.into_iter().chain(other_sources).collect();
        let settings = settings.parse().or(Err("its settings cannot be decoded"))?;
        Ok(Self {
            tag,
            program,
            seed,
            sources,
            ancestry,
            target,
            logs,
            closed,
            settings,
            revisions,
        })
    }

    /// Notes that `revisions` are about to work, and returns those that replace earlier ones.
    pub(super) fn admit(&mut self, revisions: &[Revision]) -> Vec<Revision> {
        let is_changed = |new: &&Revision| {
            !self.revisions.contains(new)
                && self.revisions.iter().any(|old| old.algorithm == new.algorithm)
        };
        let changed = revisions.iter().filter(is_changed).cloned().collect();
        self.revisions.extend(revisions.iter().cloned());
        changed
    }

    /// The text of `run.toml`.
    pub(super) fn description(&self, puzzle: &Profile) -> String {
        let mut table = toml::Table::new();
        table.insert("program".into(), format!("rooklab {}", self.program).into());
        table.insert("format".into(), (Version::LATEST as u32).into());
        table.insert("problem".into(), puzzle.name.into());
        table.insert("seed".into(), (self.seed as i64).into());
        match &self.sources[..] {
            [] => None,
            [source] => table.insert("from".into(), source.as_str().into()),
            sources => table.insert("from".into(), sources.to_vec().into()),
        };
        table.insert("settings".into(), self.settings.clone().into());
        let mut revisions = BTreeMap::<_, Vec<_>>::new();
        for Revision { algorithm, number } in &self.revisions {
            revisions.entry(algorithm.as_str()).or_default().push(*number);
        }
        table.insert("revisions".into(), revisions.into());
        format!("# For people to read. Resuming uses experience.bin alone.\n{table}")
    }
}
