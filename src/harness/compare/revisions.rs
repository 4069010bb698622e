//! Noticing results that come from different revisions of one algorithm.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Arm;
use super::text::wording::{called, listed};

/// The revisions of each algorithm that worked on an arm's runs.
type Used<'a> = BTreeMap<&'a str, BTreeSet<u32>>;

/// A note for each arm that mixes revisions, and for each algorithm on which the others differ.
pub(super) fn notes(arms: &[Arm]) -> Vec<String> {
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
