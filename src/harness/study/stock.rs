//! The runs that a study's folder holds, and which of them the present file and code would make.
//!
//! They are found by their specs. A hash only names a new folder, and a number after it tells runs
//! apart whose solvers differ in a file that they import.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::harness::puzzle::Puzzle;
use crate::harness::run::folder::is_run;
use crate::harness::run::{Ancestry, Parent, Record, Run, Spec};
use crate::harness::solver::Program;
use crate::harness::writer::in_effect;

const RUNS: &str = "runs";

/// What the folder of a planned run held when the plan was made.
#[derive(Clone)]
pub(crate) enum Found {
    Nothing,
    Unreadable,
    Run(Box<Record>),
}

impl Found {
    pub(crate) fn record(&self) -> Option<&Record> {
        if let Self::Run(record) = self { Some(record) } else { None }
    }
}

/// What a planned run starts from.
pub(super) struct Origin {
    pub parent: Parent,
    /// Known once that run is finished.
    pub ancestry: Option<Ancestry>,
}

/// Folders are relative to the study's.
#[derive(Default)]
pub(super) struct Stock {
    /// By the [`key`] of their specs.
    runs: HashMap<u64, Vec<(String, Record)>>,
    unreadable: HashSet<String>,
    /// Those that hold a run that can be read, or are meant for a new one.
    taken: HashSet<String>,
}

impl Stock {
    pub(super) fn of<P: Puzzle>(puzzle: &P, study: &Path) -> Self {
        let entries = fs::read_dir(study.join(RUNS)).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok()).sorted();
        let mut stock = Self::default();
        for folder in
            names.map(|name| format!("{RUNS}/{name}")).filter(|it| is_run(&study.join(it)))
        {
            let Ok(run) = Run::open(&study.join(&folder)) else {
                stock.unreadable.insert(folder);
                continue;
            };
            stock.taken.insert(folder.clone());
            if let Some(key) = key(puzzle, &run) {
                let record = Record { history: serde_json::Value::Null, ..run.record };
                stock.runs.entry(key).or_default().push((folder, record));
            }
        }
        stock
    }

    /// Removes the run that is best `fit` to be that of `spec` from `origin`, with `solver` as it
    /// is now. Failing that, it names a new folder by `identity`.
    pub(super) fn take(
        &mut self,
        (spec, origin, solver): (&Spec, Option<&Origin>, Option<&Program>),
        identity: u64,
        is_fit: impl Fn(&Record) -> bool,
    ) -> (String, Found) {
        let prefix = format!("{RUNS}/{identity:016x}");
        let is_match = |record: &Record| {
            let is_edited = |solver| !record.spec.code.changes(solver).is_empty();
            starts_from(record, origin) && is_fit(record) && !solver.is_some_and(is_edited)
        };
        let runs = self.runs.entry(spec.digest_without_files()).or_default();
        let best = runs.iter().positions(|(_, record)| is_match(record)).max_by_key(|&index| {
            let (folder, Record { progress, .. }) = &runs[index];
            (folder.starts_with(&prefix), progress.completed, progress.cost)
        });
        if let Some((folder, record)) = best.map(|index| runs.remove(index)) {
            return (folder, Found::Run(Box::new(record)));
        }

        let (mut folder, mut number) = (format!("{prefix}-seed-{}", spec.seed), 1);
        while !self.taken.insert(folder.clone()) {
            number += 1;
            folder = format!("{prefix}-{number}-seed-{}", spec.seed);
        }
        // One that cannot be read is to be reported, not passed over.
        let found =
            if self.unreadable.contains(&folder) { Found::Unreadable } else { Found::Nothing };
        (folder, found)
    }
}

/// The digest of a run's spec, without its sources and its solver's files. There is none if this
/// program could not make the run.
fn key<P: Puzzle>(puzzle: &P, run: &Run) -> Option<u64> {
    let settings = run.settings().ok()?;
    let settings = in_effect(&settings, &puzzle.algorithms(&settings).ok()?.unused);
    Some(Spec { settings, from: Vec::new(), ..run.record.spec.clone() }.digest_without_files())
}

fn starts_from(record: &Record, origin: Option<&Origin>) -> bool {
    let Some(Origin { parent, ancestry }) = origin else { return record.sources.is_empty() };
    // Where it is not known how far a source had come, what that had cost must do.
    let is_unknown = record.spec.from.iter().all(|from| from.reached.is_none());
    record.spec.from == [*parent] || (is_unknown && ancestry.as_ref() == Some(&record.ancestry))
}
