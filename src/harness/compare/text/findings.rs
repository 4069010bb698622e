//! What a comparison shows, and what it cannot show, in plain words.

use std::collections::HashSet;

use super::wording::{self, called, listed};
use crate::harness::compare::statistics::{Basis, FEWEST_SEEDS, Figure, Verdict};
use crate::harness::compare::{Analysis, Arm, Comparison, MeasureTable};

/// The tables speak for the rest of a larger comparison.
const MOST_FINDINGS: usize = 12;

/// A paragraph for each arm that is set against another, or that cannot be.
pub(crate) fn findings(analysis: &Analysis) -> Vec<String> {
    let first = called(&analysis.comparisons[0].arms[0]);
    let mut findings = Vec::new();
    for comparison in &analysis.comparisons {
        findings.extend(comparison.mismatch.as_ref().map(|cause| {
            format!("{} is not comparable with {first}: {cause}.", called(&comparison.arms[0]))
        }));
        let arms = comparison.arms.len();
        findings.extend((1..arms).take(MOST_FINDINGS).map(|index| finding(comparison, index)));
        if let more @ 1.. = arms.saturating_sub(1 + MOST_FINDINGS) {
            findings.push(format!("The tables have the verdicts on {more} more."));
        }
    }
    if findings.is_empty() {
        findings.push(if analysis.expected == 1 {
            format!("{first} stands alone; name another run to compare it with.")
        } else {
            format!("Only {first} has results to compare; the notes say what is missing.")
        });
    }
    findings
}

fn finding(comparison: &Comparison, index: usize) -> String {
    let [first, own] = [0, index].map(|index| called(&comparison.arms[index]));
    let with = |verdict, describe: &dyn Fn(&MeasureTable) -> String| {
        let has = |table: &&MeasureTable| {
            table.figures[index].contrast.is_some_and(|contrast| contrast.verdict == verdict)
        };
        let measures: Vec<_> = comparison.tables.iter().filter(has).map(describe).collect();
        (!measures.is_empty()).then(|| listed(&measures))
    };
    let named = |table: &MeasureTable| table.measure.name.to_owned();
    let with_values = |table: &MeasureTable| {
        let [first, own] = [0, index]
            .map(|index| wording::value(table.measure, table.figures[index].estimate.value));
        format!("{} ({own} against {first})", named(table))
    };

    let reservations = [
        (Verdict::WithinNoise, "The difference is within noise in"),
        (Verdict::TooFewSeeds, "There are too few seeds for a verdict on"),
        (Verdict::IdenticalSeeds, "The seeds gave identical results, so there is no verdict on"),
        (Verdict::TooFewProblems, "Too few problems differ for a verdict on"),
    ];
    let reserve = |(verdict, words)| {
        // Where there is no verdict, the figures are all that a reader has.
        let measures = if verdict == Verdict::WithinNoise {
            with(verdict, &named)
        } else {
            with(verdict, &with_values)
        };
        Some(format!("{words} {}.", measures?))
    };
    let reservations: Vec<_> = reservations.into_iter().filter_map(reserve).collect();
    let lead = match (with(Verdict::Better, &with_values), with(Verdict::Worse, &with_values)) {
        (Some(better), Some(worse)) => {
            format!("{own} is better than {first} in {better}, but worse in {worse}.")
        }
        (Some(better), None) => format!("{own} is better than {first} in {better}."),
        (None, Some(worse)) => format!("{own} is worse than {first} in {worse}."),
        (None, None) if reservations.is_empty() => {
            format!("There is no difference between {own} and {first}.")
        }
        (None, None) => format!("{own} is not shown to differ from {first}."),
    };
    [vec![lead], reservations].concat().join(" ")
}

/// What limits the findings.
pub(crate) fn notes(analysis: &Analysis) -> Vec<String> {
    let mut notes = analysis.notes.clone();
    for comparison in &analysis.comparisons {
        for table in &comparison.tables {
            let first = &comparison.arms[0];
            for (arm, figure) in comparison.arms.iter().zip(&table.figures) {
                notes.extend(caveat([first, arm], figure));
            }
        }
        notes.extend(comparison.arms.iter().filter_map(|arm| {
            let (label, source) = (&arm.label, arm.runs.first()?.source.as_ref()?);
            Some(format!(
                "{label} began with the experience of {source}, whose cost is not counted."
            ))
        }));
    }
    let mut seen = HashSet::new();
    notes.retain(|note| seen.insert(note.clone()));
    notes
}

fn caveat(sides: [&Arm; 2], figure: &Figure) -> Option<String> {
    let verdict = figure.contrast?.verdict;
    let is_one_training = |side: &&Arm| side.runs.len() < 2 && side.round != Some(0);
    match (verdict, figure.basis) {
        (Verdict::TooFewSeeds, _) => Some(format!(
            "A verdict over seeds needs at least {FEWEST_SEEDS} a side, and 5 to 10 are better; \
             a study (rooklab run) makes them."
        )),
        (Verdict::Same, _) | (_, Basis::Seeds) => None,
        _ if sides.iter().any(is_one_training) => Some(
            "With one run a side, intervals are over paired problems. They judge these very runs; \
             one is too few seeds to judge their settings, which takes a study (rooklab run)."
                .to_owned(),
        ),
        _ if sides.iter().any(|side| side.runs.len() > 1) => Some(
            "Where all seeds give identical results they are no basis for a verdict, so they \
             count as one run, and the interval is over paired problems."
                .to_owned(),
        ),
        _ => None,
    }
}
