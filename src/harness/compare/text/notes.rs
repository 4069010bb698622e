//! What limits the findings.

use itertools::Itertools;

use super::findings::mismatch;
use super::wording::{called, listed};
use crate::harness::compare::statistics::{Basis, FEWEST_SEEDS, Summary, Verdict};
use crate::harness::compare::{Analysis, Arm, Comparison};

pub(crate) fn notes(analysis: &Analysis) -> Vec<String> {
    let mut notes = analysis.notes.clone();
    for comparison @ Comparison { arms, tables, .. } in &analysis.comparisons {
        for (table, index) in tables.iter().cartesian_product(1..arms.len()) {
            let sides = [&arms[table.baseline], &arms[index]];
            notes.extend(table.summary(index).and_then(|own| caveat(sides, &own)));
        }
        notes.extend((0..arms.len()).filter_map(|index| absences(comparison, index)));
        notes.extend(stand_ins(comparison));
        notes.extend(arms.iter().filter_map(|arm| {
            let (label, source) = (&arm.label, arm.runs.first()?.source.as_ref()?);
            Some(format!(
                "{label} began with the experience of {source}, whose cost is not counted."
            ))
        }));
    }
    notes.into_iter().unique().collect()
}

/// All that one who sees only the figures must be told.
pub(crate) fn warnings(analysis: &Analysis) -> Vec<String> {
    let of = |each: &Comparison| mismatch(analysis, each).into_iter().chain(each.warnings.clone());
    analysis.comparisons.iter().flat_map(of).chain(notes(analysis)).collect()
}

fn absences(comparison: &Comparison, arm: usize) -> Option<String> {
    let lacking = comparison.tables.iter().filter(|table| table.standings[arm].is_none());
    let lacking = lacking.map(|table| table.measure.name.to_owned()).collect_vec();
    (!lacking.is_empty()).then(|| {
        let arm = called(&comparison.arms[arm]);
        format!(
            "{arm} has no figure for {} on the problems that the others share.",
            listed(&lacking)
        )
    })
}

/// The rows that stand in for the baseline where that has no figure.
pub(crate) fn stand_ins(comparison: &Comparison) -> Vec<String> {
    let tables = comparison.tables.iter();
    let tables = tables.filter(|table| table.baseline > 0 && table.has_contrasts());
    let groups =
        tables.map(|table| (table.baseline, table.measure.name.to_owned())).into_group_map();
    let sentence = |(arm, measures): (usize, Vec<String>)| {
        let arm = called(&comparison.arms[arm]);
        format!("In {}, the rows are set against {arm}.", listed(&measures))
    };
    groups.into_iter().sorted().map(sentence).collect()
}

fn caveat(sides: [&Arm; 2], figure: &Summary) -> Option<String> {
    let verdict = figure.contrast?.verdict;
    let is_one_training = |side: &&Arm| side.seed_count() < 2 && !side.is_untrained();
    match (verdict, figure.basis) {
        (Verdict::TooFewSeeds | Verdict::IdenticalSeeds, _) => Some(format!(
            "A verdict over seeds needs at least {FEWEST_SEEDS} a side, and 6 to 10 are better; \
             a study (rooklab run) makes them."
        )),
        (Verdict::Same, _) | (_, Basis::Seeds) => None,
        _ if sides.iter().any(is_one_training) => Some(
            "With one run a side, intervals are over paired problems. They judge these very runs; \
             one is too few seeds to judge their settings, which takes a study (rooklab run)."
                .to_owned(),
        ),
        _ if sides.iter().any(|side| side.seed_count() > 1) => Some(
            "Where all seeds give identical results they are no basis for a verdict, so they \
             count as one run, and the interval is over paired problems."
                .to_owned(),
        ),
        _ => None,
    }
}
