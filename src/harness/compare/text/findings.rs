//! What an analysis shows, in plain words.

use itertools::Itertools;

use super::wording::{self, called, listed, some_of};
use crate::harness::compare::statistics::Verdict;
use crate::harness::compare::{Analysis, Comparison, Gap, MeasureTable};
use crate::harness::numbers::counted;

/// The ranking's table has the rest.
const MOST_NAMED: usize = 4;

/// For each comparison its answer, and what a reader must know before trusting that.
pub(crate) fn findings(analysis: &Analysis) -> Vec<String> {
    let mut findings = Vec::new();
    for comparison in &analysis.comparisons {
        findings.extend(mismatch(analysis, comparison));
        match comparison.arms.len() {
            1 => {}
            2 => findings.push(duel(comparison)),
            _ => findings.push(ranking(comparison)),
        }
        findings.extend(comparison.warnings.iter().cloned());
    }
    if let Ok(alone) = analysis.arms().exactly_one() {
        let lacks_start = alone.round > Some(0) && !alone.runs.is_empty();
        let alone = called(alone);
        findings.push(if analysis.is_incomplete || lacks_start {
            format!("Only {alone} has results to compare; the notes say what is missing.")
        } else {
            format!("{alone} stands alone; name another run to compare it with.")
        });
    }
    findings
}

/// Why a comparison is not part of the first.
pub(super) fn mismatch(analysis: &Analysis, comparison: &Comparison) -> Option<String> {
    let [own, first] = [comparison, &analysis.comparisons[0]].map(|each| called(&each.arms[0]));
    Some(format!("{own} is not comparable with {first}: {}.", comparison.mismatch.as_ref()?))
}

/// Which of three or more is best, which cannot be told from it, and where it is beaten.
pub(super) fn ranking(comparison: &Comparison) -> String {
    let (ranking, name) = (&comparison.ranking, |arm: usize| called(&comparison.arms[arm]));
    let (best, rows, rivals) = (name(ranking.best()), ranking.places.len(), &ranking.places[1..]);
    let close = rivals.iter().filter(|place| place.against_best != Some(Verdict::Worse));
    let names = close.clone().map(|place| name(place.arm)).collect_vec();
    let cause = match close.map(|place| place.against_best).all_equal_value() {
        Ok(Some(Verdict::TooFewSeeds | Verdict::IdenticalSeeds)) => " with so few seeds",
        Ok(Some(Verdict::TooFewProblems)) => " on so few problems that differ",
        _ => "",
    };
    let answer = match names.len() {
        0 => format!("{best} is the best of the {rows} rows, by more than chance"),
        all if all > MOST_NAMED && all == rivals.len() => {
            format!(
                "{best} ranks first of the {rows} rows, but no other can be told from it{cause}"
            )
        }
        _ => {
            let names = some_of(&names, MOST_NAMED);
            format!(
                "{best} ranks first of the {rows} rows, but {names} cannot be told from it{cause}"
            )
        }
    };
    let most = comparison.tables.iter().filter_map(|table| table.problems).max().unwrap_or(0);
    let figures = |gap: &Gap| {
        let against = wording::against(gap.measure, gap.own, gap.best);
        let problems = counted(gap.problems as u64, "problems");
        // A table is over the problems that all rows solve, so its figures may be others.
        let table = comparison.tables.iter().find(|table| table.measure == gap.measure);
        if table.and_then(|table| table.problems).is_none_or(|own| [own, gap.problems] == [most; 2])
        {
            against
        } else {
            format!("{against} on the {problems} that both solve")
        }
    };
    let next = name(rivals[0].arm);
    let next = if names == [next.clone()] {
        "the latter".to_owned()
    } else {
        format!("the next, {next},")
    };
    let behind = ranking.lead.iter().filter(|gap| !gap.test.is_better).map(figures).collect_vec();
    let mut sentences = vec![if behind.is_empty() {
        format!("{answer}.")
    } else {
        format!("{answer}; {next} trails in {}.", listed(&behind))
    }];
    sentences.extend(ranking.defeats.iter().map(|gap| match gap.test.verdict() {
        Verdict::Better => format!("{} wins on {}.", name(gap.arm), figures(gap)),
        _ => format!("{} leads in {}, which may be chance.", name(gap.arm), figures(gap)),
    }));
    if rivals[0].against_best != Some(Verdict::Worse) {
        sentences.extend(comparison.figures.remark(comparison, rivals[0].arm, ranking.best()));
    }
    sentences.join(" ")
}

/// How the second of two differs from the first.
fn duel(comparison: &Comparison) -> String {
    let [first, own] = [0, 1].map(|index| called(&comparison.arms[index]));
    let with = |verdict| {
        let describe = |table: &MeasureTable| {
            let (first, own) = table.summary(0).zip(table.summary(1))?;
            // Where there is no verdict, the figures are all that a reader has.
            (own.contrast?.verdict == verdict).then(|| match verdict {
                Verdict::WithinNoise => table.measure.name.to_owned(),
                _ => wording::against(table.measure, own.estimate.value, first.estimate.value),
            })
        };
        let measures = comparison.tables.iter().filter_map(describe).collect_vec();
        (!measures.is_empty()).then(|| listed(&measures))
    };
    let reservations = [
        (Verdict::WithinNoise, "The difference is within noise in"),
        (Verdict::TooFewSeeds, "There are too few seeds for a verdict on"),
        (
            Verdict::IdenticalSeeds,
            "The few seeds gave identical results, so there is no verdict on",
        ),
        (Verdict::TooFewProblems, "Too few problems differ for a verdict on"),
    ];
    let reserve = |(verdict, words)| Some(format!("{words} {}.", with(verdict)?));
    let reservations = reservations.into_iter().filter_map(reserve).collect_vec();
    let remark = comparison.figures.remark(comparison, 0, 1);
    let lead = match (with(Verdict::Better), with(Verdict::Worse)) {
        (Some(better), Some(worse)) => {
            Some(format!("{own} is better than {first} in {better}, but worse in {worse}."))
        }
        (Some(better), None) => Some(format!("{own} is better than {first} in {better}.")),
        (None, Some(worse)) => Some(format!("{own} is worse than {first} in {worse}.")),
        (None, None) if remark.is_some() => None,
        (None, None) if reservations.is_empty() => {
            Some(format!("There is no difference between {own} and {first}."))
        }
        (None, None) => Some(format!("{own} is not shown to differ from {first}.")),
    };
    lead.into_iter().chain(remark).chain(reservations).join(" ")
}
