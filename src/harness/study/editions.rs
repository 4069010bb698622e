//! Which of a cell's stored runs belong to the code as it is now.
//!
//! A folder's hash cannot tell, as a solver's imports are known only once it has run. Runs with one
//! hash are therefore numbered, and each records the code that made it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use itertools::Itertools;

use super::ResolvedCell;
use crate::harness::run::{Saved, is_run};
use crate::harness::solver::Source;
use crate::harness::{Error, Puzzles};

const RUNS: &str = "runs";

/// The numbers of a run's earlier stages, and then its own. Each counts from 1.
#[derive(Clone, Default)]
pub(super) struct Edition(Vec<u32>);

impl Edition {
    /// Relative to the study's: `runs/HASH-seed-0` at first, and later `runs/HASH-2-seed-0`.
    pub(super) fn folder(&self, identity: u64, seed: u64) -> String {
        if self.0.iter().all(|&number| number == 1) {
            return format!("{RUNS}/{identity:016x}-seed-{seed}");
        }
        format!("{RUNS}/{identity:016x}-{}-seed-{seed}", self.0.iter().format("."))
    }

    /// The run's own number, in a name that [`Edition::folder`] gave.
    fn number_in(name: &str) -> Option<u16> {
        name.split('-').nth(1)?.rsplit('.').next()?.parse().ok()
    }

    fn followed_by(&self, number: u32) -> Self {
        Self([&self.0[..], &[number]].concat())
    }
}

/// The runs in a study's folder.
pub(super) struct Editions<'a> {
    study: &'a Path,
    puzzles: Puzzles,
    /// All that any run has.
    numbers: BTreeSet<u32>,
    /// The solvers' files in the runs that were found.
    pub sources: BTreeSet<Source>,
}

impl<'a> Editions<'a> {
    pub(super) fn of(study: &'a Path, puzzles: Puzzles) -> Self {
        let entries = fs::read_dir(study.join(RUNS)).into_iter().flatten().flatten();
        let later = entries.filter_map(|entry| Edition::number_in(entry.file_name().to_str()?));
        let numbers = later.map(u32::from).chain([1]).collect();
        Self { study, puzzles, numbers, sources: BTreeSet::new() }
    }

    /// The edition that the present code has made for `cell` from that of its `source`, or a new one.
    pub(super) fn find(
        &mut self,
        cell: &ResolvedCell,
        seed: u64,
        source: Option<&Edition>,
    ) -> Edition {
        let (source, mut unused) = (source.cloned().unwrap_or_default(), 1);
        for &number in &self.numbers {
            let edition = source.followed_by(number);
            // A cell may have both a shared run and one of its own.
            let folders = [cell.identity, cell.final_identity()]
                .map(|identity| self.study.join(edition.folder(identity, seed)));
            let stored = folders.iter().filter(|folder| is_run(folder));
            let runs = stored.map(|folder| Saved::open(folder, self.puzzles)).collect_vec();
            if runs.is_empty() {
                continue;
            }
            // One that cannot be read is to be reported, not passed over.
            let is_current = |run: &Result<Saved, Error>| {
                run.iter().all(|run| run.is_made_by(&cell.revisions, cell.solver.as_ref()))
            };
            if runs.iter().all(is_current) {
                self.sources.extend(runs.iter().flatten().flat_map(Saved::solver_files).cloned());
                return edition;
            }
            unused = number + 1;
        }
        source.followed_by(unused)
    }
}
