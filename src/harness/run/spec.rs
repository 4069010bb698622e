//! What a user asks a run to be, and all that then decides its results.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::job::Total;
use crate::harness::solver::{Program, SourceFile};

/// Whatever it leaves open, an existing run keeps and a new one defaults.
#[derive(Clone, Default)]
pub(crate) struct Request<I> {
    /// The settings that were given.
    pub given: toml::Table,
    pub inputs: I,
    pub seed: Option<u64>,
    /// The runs whose experience a new run starts from.
    pub from: Vec<PathBuf>,
    /// Where a solver among the `given` settings runs.
    pub solver_folder: PathBuf,
    /// The folder of the study whose runs must all be made by the same code.
    pub study: Option<PathBuf>,
}

/// All that decides a run's results. Resuming, reuse in studies and ancestry all go by this.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Spec {
    pub puzzle: String,
    /// All that have an effect, whether they were given or not.
    pub settings: toml::Table,
    pub seed: u64,
    /// The digest of each file in `inputs/`.
    pub inputs: BTreeMap<String, u64>,
    pub from: Vec<Parent>,
    /// The total, if a solver is told of it and may plan by it.
    pub total: Option<Total>,
    /// Of each algorithm, all the revisions that have worked on it.
    pub revisions: BTreeMap<String, BTreeSet<u32>>,
    pub code: Code,
}

/// A run that another has started from, as it stood at the time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Parent {
    pub id: u64,
    pub reached: Option<Total>,
}

/// An algorithm's number rises whenever its results change.
#[derive(Debug, Clone)]
pub(crate) struct Revision {
    pub algorithm: String,
    pub number: u32,
    /// A run goes on under a new release of rooklab, but not under other code of its user's.
    pub is_users: bool,
}

impl Revision {
    pub(crate) fn new(algorithm: impl Into<String>, number: u32, is_users: bool) -> Self {
        Self { algorithm: algorithm.into(), number, is_users }
    }
}

/// What an outside solver is made of.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Code {
    /// By their names. They grow as the solver reports more.
    pub files: BTreeMap<String, SourceFile>,
    /// See [`Program::definitions`].
    pub definitions: BTreeMap<String, u64>,
}

impl Spec {
    /// Equal for equal specs, on any machine and in any folder.
    pub(crate) fn digest(&self) -> u64 {
        let files: Vec<_> = self.code.files.values().map(|it| (&it.name, it.digest)).collect();
        digest(&(self.digest_without_files(), files, &self.code.definitions))
    }

    /// A solver's imports are known only once it has run, so a study finds its runs by this.
    pub(crate) fn digest_without_files(&self) -> u64 {
        let Self { puzzle, settings, seed, inputs, from, total, revisions, code: _ } = self;
        let settings: BTreeMap<_, _> = settings.iter().collect();
        digest(&(puzzle, settings, seed, inputs, from, total, revisions))
    }

    /// Those of `revisions` whose algorithm has worked on it, but never in that revision.
    pub(crate) fn revised<'a>(&self, revisions: &'a [Revision]) -> Vec<&'a Revision> {
        let is_revised = |new: &&Revision| {
            self.revisions.get(&new.algorithm).is_some_and(|old| !old.contains(&new.number))
        };
        revisions.iter().filter(is_revised).collect()
    }

    /// Notes that `revisions` and `solver` are about to work.
    pub(crate) fn admit(&mut self, revisions: &[Revision], solver: Option<&Program>) {
        for Revision { algorithm, number, .. } in revisions {
            self.revisions.entry(algorithm.clone()).or_default().insert(*number);
        }
        let Some(solver) = solver else { return };
        self.code.files.extend(solver.named.iter().map(|file| (file.name.clone(), file.clone())));
        self.code.definitions.extend(solver.definitions.clone());
    }
}

impl Code {
    /// The names of the parts that `solver` has in another form.
    pub(crate) fn changes(&self, solver: &Program) -> Vec<String> {
        let mut changes = Vec::new();
        for (name, file) in &self.files {
            if !solver.has(file) {
                changes.push(name.clone());
            }
        }
        // A definition that is no longer used shows as a change in the one that used it.
        for (name, digest) in &self.definitions {
            if solver.definitions.get(name).is_some_and(|now| now != digest) {
                changes.push(format!("`{name}`"));
            }
        }
        changes
    }
}

fn digest(value: &impl Serialize) -> u64 {
    xxh3_64(&serde_json::to_vec(value).expect("a spec is plain data"))
}
