//! Sorting arms into comparisons by their rules and problems.

use std::collections::BTreeSet;

use super::arm_results::ArmResults;
use super::definitions::COST;
use super::evidence::Evidence;
use super::matching::locate;
use super::results::Results;
use crate::endgame::runs::PROFILE;
use crate::endgame::runs::Set;
use crate::harness::Error;
use crate::harness::compare::{Comparison, Reading};

/// Reads the arms, and sorts them into comparisons.
pub(crate) fn compare(mut reading: Reading) -> Result<Vec<(Comparison, Evidence)>, Error> {
    let mut grouping = Grouping::default();
    for side in ArmResults::read_all(&mut reading)? {
        grouping.enter(side, reading.notes)?;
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
    /// The most distinct problems that any side has.
    most_problems: usize,
    mismatch: Option<String>,
}

impl Grouping {
    /// Adds an arm to the first comparison that it fits.
    fn enter(&mut self, side: ArmResults, notes: &mut Vec<String>) -> Result<(), Error> {
        let distinct = side.distinct()?;
        if distinct.len() < side.results.problems.len() {
            notes.push("A position that comes twice in a set of problems counts once.".to_owned());
        }
        let mut mismatch = None;
        for group in &mut self.0 {
            match group.fit(&side, distinct.len())? {
                Ok(places) => {
                    group.add(side, &places, distinct.len());
                    return Ok(());
                }
                Err(cause) => _ = mismatch.get_or_insert(cause),
            }
        }
        let most_problems = distinct.len();
        self.0.push(Group { sides: vec![side], shared: vec![distinct], most_problems, mismatch });
        Ok(())
    }

    fn comparisons(self, notes: &mut Vec<String>) -> Vec<(Comparison, Evidence)> {
        let comparison = |group: Group| {
            notes.extend(group.notes());
            let rules = rules(&group.sides[0].results);
            let (arms, evidence) = Evidence::of(group.sides, &group.shared);
            let tables = evidence.tables(&arms);
            let (puzzle, mismatch, exhibits) = (&PROFILE, group.mismatch, Box::new(()));
            (Comparison { puzzle, arms, rules, mismatch, cost: &COST, tables, exhibits }, evidence)
        };
        self.0.into_iter().map(comparison).collect()
    }
}

impl Group {
    /// Where `side` has each shared problem, or why it is not comparable.
    fn fit(
        &self,
        side: &ArmResults,
        problems: usize,
    ) -> Result<Result<Vec<Option<usize>>, String>, Error> {
        if let Some(other) = self.sides.iter().find(|own| clash(&own.results, &side.results)) {
            let [own, other] = [&side.results, &other.results].map(rules);
            return Ok(Err(format!("other rules ({own}; not {other})")));
        }
        let first = &self.sides[0];
        let places = locate(first, &self.shared[0], side)?;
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

    fn add(&mut self, side: ArmResults, places: &[Option<usize>], problems: usize) {
        for indices in &mut self.shared {
            let mut places = places.iter();
            indices.retain(|_| places.next().is_some_and(Option::is_some));
        }
        self.shared.push(places.iter().flatten().copied().collect());
        self.sides.push(side);
        self.most_problems = self.most_problems.max(problems);
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let (shared, most) = (self.shared[0].len(), self.most_problems);
        if shared < most {
            notes.push(format!("Only the {shared} problems that all have count; one has {most}."));
        }
        for side @ ArmResults { arm, results, .. } in &self.sides {
            let label = &arm.label;
            if !side.has_positions() {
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

/// Whether the two are known to have played by other rules.
fn clash(a: &Results, b: &Results) -> bool {
    a.defender.zip(b.defender).is_some_and(|(a, b)| a != b)
        || a.origin.zip(b.origin).is_some_and(|(a, b)| a != b)
        || (!a.sizes.is_empty() && !b.sizes.is_empty() && a.sizes.is_disjoint(&b.sizes))
}

fn rules(results: &Results) -> String {
    let sizes = results.sizes.iter().map(ToString::to_string);
    let defender = results.defender.map(|defender| format!("{defender} defender"));
    let origin = results.origin.map(|origin| format!("origin {origin}"));
    let known: Vec<_> = sizes.chain(defender).chain(origin).collect();
    if known.is_empty() { "unknown rules".to_owned() } else { known.join(", ") }
}
