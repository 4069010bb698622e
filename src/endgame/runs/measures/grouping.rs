//! Sorting arms into comparisons by their rules and problems.

use std::collections::BTreeSet;

use super::arm_results::ArmResults;
use super::claims;
use super::evidence::Evidence;
use super::matching::{locate, share};
use super::results::Results;

use crate::endgame::runs::Set;
use crate::harness::Error;
use crate::harness::compare::{Comparison, Reading};
use crate::harness::numbers::counted;

/// Reads the arms, and sorts them into comparisons.
pub(crate) fn compare(mut reading: Reading) -> Result<Vec<(Comparison, Evidence)>, Error> {
    let mut grouping = Grouping::default();
    for side in ArmResults::read_all(&mut reading)? {
        grouping.enter(side)?;
    }
    Ok(grouping.comparisons(reading.notes))
}

/// The endgame's arms so far.
#[derive(Default)]
struct Grouping(Vec<Group>);

/// A comparison in the making.
struct Group {
    sides: Vec<ArmResults>,
    /// For each side, the indices of the problems that all sides have, in one order.
    shared: Vec<Vec<usize>>,

    mismatch: Option<String>,
}

impl Grouping {
    /// Adds an arm to the first comparison that it fits.
    fn enter(&mut self, side: ArmResults) -> Result<(), Error> {
        let mut mismatch = None;
        for group in &mut self.0 {
            match group.fit(&side)? {
                Ok(places) => {
                    share(&mut group.shared, &places);
                    group.sides.push(side);
                    return Ok(());
                }
                Err(cause) => _ = mismatch.get_or_insert(cause),
            }
        }
        let shared = vec![(0..side.results.problems.len()).collect()];
        self.0.push(Group { sides: vec![side], shared, mismatch });
        Ok(())
    }

    fn comparisons(self, notes: &mut Vec<String>) -> Vec<(Comparison, Evidence)> {
        let comparison = |mut group: Group| {
            notes.extend(group.notes());
            let rules = rules(&group.sides[0].results);
            let lacks_shortest = group
                .sides
                .iter()
                .flat_map(|side| &side.scores)
                .flatten()
                .any(|score| score.optimal_moves.is_none());
            let mut warnings = claims::check(&mut group.sides, &group.shared, notes);
            let (arms, evidence) = Evidence::of(group.sides, &group.shared);
            warnings.extend(evidence.narrowing(&arms));
            let comparison = evidence.comparison(arms, rules, lacks_shortest);
            (Comparison { mismatch: group.mismatch, warnings, ..comparison }, evidence)
        };
        self.0.into_iter().map(comparison).collect()
    }
}

impl Group {
    /// Where `side` has each shared problem, or why it is not comparable.
    fn fit(&self, side: &ArmResults) -> Result<Result<Vec<Option<usize>>, String>, Error> {
        if let Some(other) = self.sides.iter().find(|own| own.results.clashes_with(&side.results)) {
            let [own, other] = [&side.results, &other.results].map(rules);
            return Ok(Err(format!("other rules ({own}; not {other})")));
        }
        let (first, problems) = (&self.sides[0], side.results.problems.len());
        let places = locate(first.labelled(), &self.shared[0], side.labelled())?;
        let shared = places.iter().flatten().count();
        // Two unrelated random sets have a few positions in common, which are no basis.
        if 2 * shared >= problems.min(places.len()) {
            return Ok(Ok(places));
        }
        let has_runs = [first, side].iter().any(|side| !side.arm.runs.is_empty());
        let sets = [first, side].map(|side| side.arm.set);
        let hint = if has_runs && sets.contains(&Some(Set::Test)) { "; see --set" } else { "" };
        Ok(Err(format!("other problems ({shared} of its {problems} are shared{hint})")))
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let shared = self.shared[0].len();
        let most = self.sides.iter().map(|side| side.results.problems.len()).max().unwrap_or(0);
        if shared < most {
            notes.push(format!("Only the {shared} problems that all have count; one has {most}."));
        }
        for ArmResults { arm, results, scores, .. } in &self.sides {
            let label = &arm.label;
            let errors = scores.iter().flatten().filter(|score| score.is_error).count() as u64;
            if errors > 0 {
                notes.push(format!(
                    "The solver of {label} broke down in {}, each a failure.",
                    counted(errors, "attempts")
                ));
            }
            if !results.has_positions() {
                notes
                    .push(format!("{label} lacks positions, so its problems are matched by name."));
            }
            if results.defender.is_none() || results.origin.is_none() || results.sizes.is_empty() {
                notes.push(format!("{label} lacks its size, defender or origin; they may differ."));
            }
        }
        let budgets: BTreeSet<_> = self.sides.iter().flat_map(|s| &s.results.budgets).collect();
        if budgets.len() > 1 {
            notes.push(
                "The budgets differ. A failure is charged its own, which flatters the smaller."
                    .to_owned(),
            );
        }
        let is_recall =
            |side: &ArmResults| side.arm.set == Some(Set::Train) && side.arm.round > Some(0);
        if self.sides.iter().any(is_recall) {
            notes.push(
                "Figures on a training set show what was remembered; those on a test set \
                 (train --test) show what carries over."
                    .to_owned(),
            );
        }
        notes
    }
}

fn rules(results: &Results) -> String {
    let sizes = results.sizes.iter().map(ToString::to_string);
    let defender = results.defender.map(|defender| format!("{defender} defender"));
    let origin = results.origin.map(|origin| format!("origin {origin}"));
    let known: Vec<_> = sizes.chain(defender).chain(origin).collect();
    if known.is_empty() { "unknown rules".to_owned() } else { known.join(", ") }
}
