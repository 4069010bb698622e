//! From a selection to its comparisons.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use itertools::Itertools;

use super::arm::Arm;
use super::comparison::Comparison;
use super::loader::Loader;
use super::selection::Selection;
use super::source::{Form, Sources};
use super::text::wording::{called, listed};
use crate::harness::files::Warn;
use crate::harness::study::Manifest;
use crate::harness::{Error, Puzzles};

/// All that is made of the results that a user names.
pub(crate) struct Analysis {
    /// There is at least one, and more only if some arms are not comparable.
    pub comparisons: Vec<Comparison>,
    /// Whether some rows are left out for want of results.
    pub is_incomplete: bool,
    /// What a reader must know of the results, each in whole sentences.
    pub notes: Vec<String>,
    /// The studies among the paths, by their folders.
    pub studies: Vec<(PathBuf, Manifest)>,
}

impl Analysis {
    pub(crate) fn of(
        selection: &Selection,
        is_for_report: bool,
        puzzles: Puzzles,
        warn: Warn,
    ) -> Result<Self, Error> {
        let Sources { rows: sources, studies, mut checkpoints } = Sources::of(selection, puzzles)?;
        let (mut notes, mut comparisons) = (Vec::new(), Vec::<Comparison>::new());
        for puzzle in sources.iter().map(|own| own.puzzle).unique_by(|own| own.profile().tag) {
            let name = puzzle.profile().name;
            let is_ignored = selection.focus.effort.is_some() && puzzle.profile().effort.is_none();
            let mut ignored = is_ignored.then(|| {
                format!("--evaluations does not apply to {name} results, and is ignored.")
            });
            let sources = sources.iter().filter(|own| own.puzzle.profile().name == name).collect();
            let checkpoints = &mut checkpoints;
            let loader =
                Loader { sources, checkpoints, puzzles, is_for_report, notes: &mut notes, warn };
            for mut comparison in puzzle.compare(loader)? {
                if let Some(first) = comparisons.first().filter(|first| first.puzzle.name != name) {
                    comparison.mismatch =
                        Some(format!("another game ({name}, not {})", first.puzzle.name));
                }
                comparison.warnings.extend(ignored.take());
                notes.extend(mixed_revisions(&comparison.arms));
                comparisons.push(comparison);
            }
        }
        if comparisons.is_empty() {
            return Err(Error::NothingToCompare(notes));
        }
        let labels: HashSet<_> =
            comparisons.iter().flat_map(|each| &each.arms).map(|arm| &arm.label).collect();
        let is_incomplete =
            sources.iter().any(|own| own.form != Form::Start && !labels.contains(&own.label));
        Ok(Self { comparisons, is_incomplete, notes, studies })
    }

    pub(crate) fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.comparisons.iter().flat_map(|comparison| &comparison.arms)
    }
}

/// The revisions of each algorithm that worked on an arm's runs.
type Used<'a> = BTreeMap<&'a str, BTreeSet<u32>>;

/// A note for each arm that mixes revisions, and for each algorithm on which the others differ.
fn mixed_revisions(arms: &[Arm]) -> Vec<String> {
    let mut notes = Vec::new();
    let mut unmixed = BTreeMap::<&str, BTreeMap<u32, &Arm>>::new();
    for arm in arms {
        for (algorithm, numbers) in used(arm) {
            match numbers.iter().exactly_one() {
                Ok(&number) => {
                    _ = unmixed.entry(algorithm).or_default().entry(number).or_insert(arm);
                }
                Err(numbers) => notes.push(format!(
                    "{} mixes revisions {} of {algorithm}; make its runs anew to measure one.",
                    called(arm),
                    listed(&numbers.map(u32::to_string).collect_vec())
                )),
            }
        }
    }
    for (algorithm, users) in unmixed.iter().filter(|(_, users)| users.len() > 1) {
        let each = users.iter().map(|(number, arm)| format!("{} has {number}", called(arm)));
        notes.push(format!(
            "This comparison mixes revisions of {algorithm}: {}. A difference may be due to that.",
            listed(&each.collect_vec())
        ));
    }
    notes
}

fn used(arm: &Arm) -> Used<'_> {
    let mut used = Used::new();
    for revision in arm.runs.iter().flat_map(|run| &run.revisions) {
        used.entry(&revision.algorithm).or_default().insert(revision.number);
    }
    used
}
