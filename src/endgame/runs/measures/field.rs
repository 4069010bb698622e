//! Sorting entrants into contests by their rules and problems.

use std::collections::BTreeSet;

use super::evidence::Evidence;
use super::matching::locate;
use super::results::Results;
use super::side::Side;
use crate::endgame::runs::Set;
use crate::harness::Error;
use crate::harness::compare::source::Source;
use crate::harness::compare::{self, Contest, Focus};
use crate::harness::files::Warn;

/// The endgame's entrants so far.
#[derive(Default)]
pub(crate) struct Field(Vec<Group>);

/// A contest in the making.
struct Group {
    sides: Vec<Side>,
    /// For each side, the indices of the problems that all sides have, in one order.
    shared: Vec<Vec<usize>>,
    /// The most distinct problems that any side has.
    most_problems: usize,
    mismatch: Option<String>,
}

impl Field {
    /// Reads an entrant, and adds it to the first contest that it fits.
    pub(crate) fn enter(
        &mut self,
        source: &Source,
        focus: Focus,
        notes: &mut Vec<String>,
        warn: Warn,
    ) -> Result<(), Error> {
        let Some(side) = Side::read(source, focus, notes, warn)? else { return Ok(()) };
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

    pub(crate) fn contests(self, notes: &mut Vec<String>) -> Vec<Contest> {
        let contest = |group: Group| {
            notes.extend(group.notes());
            let rules = rules(&group.sides[0].results);
            let (entrants, evidence) = Evidence::of(group.sides, &group.shared);
            let standings = evidence.standings(&entrants);
            let evidence = compare::Evidence::Endgame(evidence);
            Contest { entrants, rules, mismatch: group.mismatch, standings, evidence }
        };
        self.0.into_iter().map(contest).collect()
    }
}

impl Group {
    /// Where `side` has each shared problem, or why it is not comparable.
    fn fit(
        &self,
        side: &Side,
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
        let has_runs = [first, side].iter().any(|side| !side.entrant.runs.is_empty());
        let sets = [first, side].map(|side| side.entrant.set);
        let hint = if has_runs && sets.contains(&Some(Set::Test)) { "; see --set" } else { "" };
        Ok(Err(format!("other problems ({shared} of its {problems} are shared{hint})")))
    }

    fn add(&mut self, side: Side, places: &[Option<usize>], problems: usize) {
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
        for side @ Side { entrant, results, .. } in &self.sides {
            let label = &entrant.label;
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
            |side: &Side| side.entrant.set == Some(Set::Train) && side.entrant.round > Some(0);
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
