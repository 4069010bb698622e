//! What a comparison shows, and what it cannot show, in plain words.

use std::collections::HashSet;

use super::wording::{self, listed};
use crate::harness::compare::statistics::{Basis, FEWEST_SEEDS, Figure, Verdict};
use crate::harness::compare::{Comparison, Contest, Entrant, Standing};

/// The tables speak for the rest of a larger contest.
const MOST_FINDINGS: usize = 12;

/// A paragraph for each entrant that is set against another, or that cannot be.
pub(crate) fn findings(comparison: &Comparison) -> Vec<String> {
    let first = called(&comparison.contests[0].entrants[0]);
    let mut findings = Vec::new();
    for contest in &comparison.contests {
        findings.extend(contest.mismatch.as_ref().map(|cause| {
            format!("{} is not comparable with {first}: {cause}.", called(&contest.entrants[0]))
        }));
        let entrants = contest.entrants.len();
        findings.extend((1..entrants).take(MOST_FINDINGS).map(|index| finding(contest, index)));
        if let more @ 1.. = entrants.saturating_sub(1 + MOST_FINDINGS) {
            findings.push(format!("The tables have the verdicts on {more} more."));
        }
    }
    if findings.is_empty() {
        findings.push(if comparison.expected == 1 {
            format!("{first} stands alone; name another run to compare it with.")
        } else {
            format!("Only {first} has results to compare; the notes say what is missing.")
        });
    }
    findings
}

/// A label such as `no experience` needs quotes to stand in a sentence.
fn called(entrant: &Entrant) -> String {
    format!("“{}”", entrant.label)
}

fn finding(contest: &Contest, index: usize) -> String {
    let [first, own] = [0, index].map(|index| called(&contest.entrants[index]));
    let with = |verdict, describe: &dyn Fn(&Standing) -> String| {
        let has = |standing: &&Standing| {
            standing.figures[index].contrast.is_some_and(|contrast| contrast.verdict == verdict)
        };
        let measures: Vec<_> = contest.standings.iter().filter(has).map(describe).collect();
        (!measures.is_empty()).then(|| listed(&measures))
    };
    let named = |standing: &Standing| wording::name(standing.measure).to_owned();
    let with_values = |standing: &Standing| {
        let [first, own] = [0, index]
            .map(|index| wording::value(standing.measure, standing.figures[index].estimate.value));
        format!("{} ({own} against {first})", named(standing))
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
pub(crate) fn notes(comparison: &Comparison) -> Vec<String> {
    let mut notes = comparison.notes.clone();
    for contest in &comparison.contests {
        for standing in &contest.standings {
            let first = &contest.entrants[0];
            for (entrant, figure) in contest.entrants.iter().zip(&standing.figures) {
                notes.extend(caveat([first, entrant], figure));
            }
        }
        notes.extend(contest.entrants.iter().filter_map(|entrant| {
            let (label, source) = (&entrant.label, entrant.runs.first()?.source.as_ref()?);
            Some(format!(
                "{label} began with the experience of {source}, whose cost is not counted."
            ))
        }));
    }
    let mut seen = HashSet::new();
    notes.retain(|note| seen.insert(note.clone()));
    notes
}

fn caveat(sides: [&Entrant; 2], figure: &Figure) -> Option<String> {
    let verdict = figure.contrast?.verdict;
    let is_one_training = |side: &&Entrant| side.runs.len() < 2 && side.round != Some(0);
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
