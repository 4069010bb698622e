//! The code of an outside solver that a run's figures belong to.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::harness::solver::{Program, Source, Timeouts};
use crate::harness::{Error, files};

/// Checkpoints hold this as it is. It is empty without a solver, and before format 4.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Code {
    pub timeouts: Option<Timeouts>,
    /// By their names. They grow as the solver reports more.
    pub files: BTreeMap<String, Source>,
    /// See [`Program::definitions`].
    pub definitions: BTreeMap<String, u64>,
}

impl Code {
    /// Adds what is known of `solver` before it starts.
    pub(super) fn admit(&mut self, solver: &Program) {
        self.timeouts = Some(solver.timeout);
        self.files.extend(solver.named.iter().map(|file| (file.name.clone(), file.clone())));
        self.definitions.extend(solver.definitions.clone());
    }

    /// The names of the parts that `solver` has in another form.
    pub(super) fn changes(&self, solver: &Program) -> Vec<String> {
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

/// The file in which the runs of a study agree on one form of each source, whichever process or
/// node they work in. A line has a digest and a name, and the first for a name holds.
pub(crate) struct Ledger(PathBuf);

impl Ledger {
    pub(crate) fn of(study: &Path) -> Self {
        Self(study.join(".sources"))
    }

    /// Forgets all but `sources`.
    pub(crate) fn reset<'a>(&self, sources: impl Iterator<Item = &'a Source>) -> Result<(), Error> {
        files::replace(&self.0, sources.map(line).collect::<String>().as_bytes())
    }

    /// Whether `source` is in the agreed form. If it is the first of its name, it sets that form.
    pub(super) fn admits(&self, source: &Source) -> Result<bool, Error> {
        let line = line(source);
        if self.first_like(&line).is_none() {
            let file = File::options().create(true).append(true).open(&self.0);
            let written = file.and_then(|mut file| file.write_all(line.as_bytes()));
            written.map_err(Error::io("write", &self.0))?;
        }
        // Another run may have come between.
        Ok(self.first_like(&line).is_none_or(|first| first == line))
    }

    fn first_like(&self, line: &str) -> Option<String> {
        let (text, name) = (fs::read_to_string(&self.0).ok()?, line.split_once(' ')?.1);
        let has_name = |other: &&str| other.split_once(' ').is_some_and(|(_, it)| it == name);
        text.split_inclusive('\n').find(has_name).map(str::to_owned)
    }
}

fn line(source: &Source) -> String {
    format!("{:016x} {:?}\n", source.digest, source.name)
}
