//! What limits the answer.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};

use super::wording::{called, listed, named};
use crate::harness::compare::statistics::{Basis, FEWEST_SEEDS, Summary, Verdict};
use crate::harness::compare::{Analysis, Arm, Comparison, Observation};
use crate::harness::numbers::grouped;

/// Costs within this factor of each other count as equal.
const EQUAL_COST: f64 = 1.1;

/// Why a comparison is not part of the first.
pub(super) fn mismatch(analysis: &Analysis, comparison: &Comparison) -> Option<String> {
    let [own, first] = [comparison, &analysis.comparisons[0]].map(|each| called(&each.arms[0]));
    Some(format!("{own} is not comparable with {first}: {}.", comparison.mismatch.as_ref()?))
}

/// Names the dearest row and a much cheaper one, if possible one that has learnt too.
pub(super) fn unequal_cost(comparison: &Comparison) -> Option<String> {
    let rivals = comparison.arms.iter().filter(|arm| !arm.is_start && !arm.is_cost_partial());
    let costs = rivals.filter_map(|arm| Some((arm.cost()?.round() as u64, arm)));
    let (most, dear) = costs.clone().max_by_key(|&(cost, _)| cost)?;
    let cheaper = costs.filter(|&(cost, _)| most as f64 > EQUAL_COST * cost as f64);
    let (least, cheap) = cheaper.min_by_key(|&(cost, _)| (cost == 0, cost))?;
    let remedy = match cheap.runs.iter().map(Observation::cost).max() {
        Some(limit @ 1..) if !dear.is_limited => {
            format!(" Add --cost {limit} to give them the same limit.")
        }
        _ => String::new(),
    };
    Some(format!(
        "The costs differ: {} spent {} {} and {} {}.{remedy}",
        called(dear),
        grouped(most),
        comparison.puzzle.cost_unit,
        called(cheap),
        grouped(least)
    ))
}

/// The notes that could change the conclusion.
pub(crate) fn warnings(analysis: &Analysis) -> Vec<String> {
    let unknown_cost = |is_such: fn(&Arm) -> bool, cause: &str| {
        let names = named(analysis.arms().filter(|arm| is_such(arm)))?;
        Some(format!("The whole cost of {names} is unknown: {cause}."))
    };
    let csvs = unknown_cost(|arm| arm.runs.is_empty() && arm.round > Some(0), "a CSV lacks it");
    let heirs = unknown_cost(Arm::is_cost_partial, "an older run cannot say what it inherited");
    let revisions = analysis.comparisons.iter().flat_map(|each| mixed_revisions(&each.arms));
    chain!(analysis.notes.warnings.clone(), revisions, csvs, heirs).unique().collect()
}

/// A note for each algorithm of which more than one revision has worked on the runs.
fn mixed_revisions(arms: &[Arm]) -> Vec<String> {
    let mut users = BTreeMap::<&str, BTreeMap<u64, &Arm>>::new();
    for arm in arms {
        for (algorithm, number) in arm.runs.iter().flat_map(|run| &run.revisions) {
            users.entry(algorithm).or_default().entry(*number).or_insert(arm);
        }
    }
    let mut notes = Vec::new();
    for (algorithm, users) in users.into_iter().filter(|(_, users)| users.len() > 1) {
        let each = listed(users.iter().map(|(number, arm)| format!("{number} in {}", called(arm))));
        notes.push(format!(
            "This comparison mixes revisions of {algorithm}, which may differ: {each}."
        ));
    }
    notes
}

/// All that one who sees only the figures must be told.
pub(crate) fn beside_figures(analysis: &Analysis) -> Vec<String> {
    let of = |each| [mismatch(analysis, each), unequal_cost(each)];
    analysis.comparisons.iter().flat_map(of).flatten().chain(warnings(analysis)).collect()
}

/// The notes on the detailed tables.
pub(super) fn details(analysis: &Analysis) -> Vec<String> {
    let mut notes = analysis.notes.details.clone();
    for comparison @ Comparison { arms, tables, ranking, .. } in &analysis.comparisons {
        if let [leader, next, ..] = &ranking.places[..] {
            notes.extend(comparison.figures.remark(comparison, next.arm, leader.arm));
        }
        for (table, index) in tables.iter().cartesian_product(1..arms.len()) {
            let sides = [&arms[table.baseline], &arms[index]];
            notes.extend(table.summary(index).and_then(|own| caveat(sides, &own)));
        }
        notes.extend((0..arms.len()).filter_map(|index| absences(comparison, index)));
    }
    notes.into_iter().unique().collect()
}

fn absences(comparison: &Comparison, arm: usize) -> Option<String> {
    let lacking = comparison.tables.iter().filter(|table| table.standings[arm].is_none());
    let (lacking, arm) = (listed(lacking.map(|it| it.measure.name)), called(&comparison.arms[arm]));
    (!lacking.is_empty())
        .then(|| format!("{arm} has no figure for {lacking} on the problems of the others."))
}

fn caveat(sides: [&Arm; 2], figure: &Summary) -> Option<String> {
    let verdict = figure.contrast?.verdict;
    match (verdict, figure.basis) {
        (Verdict::TooFewSeeds | Verdict::IdenticalSeeds, _) => Some(format!(
            "A verdict over seeds needs at least {FEWEST_SEEDS} a side, and 6 to 10 are better; \
             a study (rooklab run) makes them."
        )),
        (Verdict::Same, _) | (_, Basis::Seeds) => None,
        _ if sides.iter().any(|side| side.is_one_training()) => Some(
            "With one run a side, the intervals are over problems and hold only for these runs. To \
             judge their settings, run a study with several seeds (rooklab run)."
                .to_owned(),
        ),
        _ if sides.iter().any(|side| side.seed_count() > 1) => Some(
            "Where all seeds give identical results, they count as one run, and the interval is \
             over problems."
                .to_owned(),
        ),
        _ => None,
    }
}
