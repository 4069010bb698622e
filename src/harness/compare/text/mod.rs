//! An analysis in words and tables: who leads, how sure that is, and the details behind it.

pub(crate) mod csv;
pub(crate) mod document;
pub(crate) mod notes;
pub(crate) mod tables;
pub(crate) mod wording;

use std::cmp::Ordering;

use itertools::{Itertools, chain};

use self::document::{Block, Document};
use self::wording::{called, listed, named};
use super::measure::MARGIN;
use super::statistics::{Basis, Verdict};
use super::{Analysis, Arm, Comparison, Measure, Place};

/// With fewer seeds than this, a lead within noise is put down to their number.
const ENOUGH_SEEDS: usize = 10;

/// For each comparison its answer and its ranking, and then the notes that could change those.
pub(crate) fn summary(analysis: &Analysis) -> Document {
    let mut blocks = Vec::new();
    for comparison in &analysis.comparisons {
        blocks.push(Block::Lead(answer(analysis, comparison)));
        blocks.push(Block::Table(tables::ranking(comparison)));
    }
    let warnings = notes::warnings(analysis);
    blocks.extend((!warnings.is_empty()).then_some(Block::List(warnings)));
    Document(blocks)
}

/// Every measure with its intervals and verdicts, and the remaining notes.
pub(crate) fn details(analysis: &Analysis) -> Document {
    let mut blocks = Vec::new();
    for comparison in &analysis.comparisons {
        blocks.push(Block::Heading(tables::title(comparison)));
        blocks.extend(tables::details(comparison).into_iter().map(Block::Table));
    }
    let notes = notes::details(analysis);
    if !notes.is_empty() {
        blocks.extend([Block::Heading("Notes".to_owned()), Block::List(notes)]);
    }
    Document(blocks)
}

pub(crate) fn whole(analysis: &Analysis) -> Document {
    Document([summary(analysis), details(analysis)].into_iter().flat_map(|part| part.0).collect())
}

fn answer(analysis: &Analysis, comparison: &Comparison) -> Vec<String> {
    let answer = match &comparison.arms[..] {
        [_] if comparison.absent.is_empty() && analysis.comparisons.len() > 1 => None,
        [only] if comparison.absent.is_empty() => {
            Some(format!("{} stands alone; name another run to compare it with.", called(only)))
        }
        [only] => Some(format!("Only {} has results.", called(only))),
        _ => Some(lead(comparison)),
    };
    chain!(notes::mismatch(analysis, comparison), answer, notes::unequal_cost(comparison)).collect()
}

/// Sets the leader against the best of the rows that do not tie with it.
fn lead(comparison: &Comparison) -> String {
    let (ranking, rows) = (&comparison.ranking, comparison.arms.len());
    let (first, rest) = ranking.places.split_at(ranking.places.partition_point(|it| it.rank == 1));
    let leaders = names(comparison, first);
    let Some(next) = rest.first() else { return format!("{leaders} tie in every ranked measure.") };
    let (passed_over, counted) = ranking.criteria.split_at(next.passed_over);
    let near = measures_where(comparison, next, passed_over, Ordering::is_ne);
    let ahead = measures_where(comparison, next, counted, Ordering::is_lt);
    let behind = measures_where(comparison, next, counted, Ordering::is_gt);
    let (rival, margin) = (called(&comparison.arms[next.arm]), 100.0 * MARGIN);
    if ahead.is_empty() {
        let level = if behind.is_empty() { "tie".into() } else { format!("are within {margin}%") };
        return format!("{leaders} and {rival} {level} in every ranked measure that both have.");
    }
    let (subject, trails) = match first.len() {
        1 if rows == 2 => (format!("{leaders} leads {rival}"), "trails"),
        1 => (
            format!("{leaders} is the first of {rows} rows. It leads the next, {rival},"),
            "trails",
        ),
        _ => (format!("{leaders} tie for first of {rows} rows. They lead {rival}"), "trail"),
    };
    let behind = if behind.is_empty() { behind } else { format!(", but {trails} in {behind}") };
    let near =
        if near.is_empty() { near } else { format!(" They are within {margin}% in {near}.") };
    format!("{subject} in {ahead}{behind}.{near} {}.", certainty(comparison, rest))
}

/// Those of `criteria` in which the leader's order to `rival` is as wanted, with both values.
fn measures_where(
    comparison: &Comparison,
    rival: &Place,
    criteria: &[&Measure],
    is_wanted: fn(Ordering) -> bool,
) -> String {
    let mut measures = Vec::new();
    for measure in criteria {
        if let Some(own) = comparison.estimate(measure, comparison.ranking.leader())
            && let Some(other) = comparison.estimate(measure, rival.arm)
            && is_wanted(measure.order(own.value, other.value))
        {
            measures.push(wording::against(measure, own.value, other.value));
        }
    }
    listed(measures)
}

/// Whether the lead over `rivals` is more than chance.
fn certainty(comparison: &Comparison, rivals: &[Place]) -> String {
    let Comparison { arms, ranking, tables, .. } = comparison;
    let close = rivals.iter().filter(|place| place.verdict != Some(Verdict::Worse)).collect_vec();
    let lead = match rivals {
        [one] if close.is_empty() => format!("lead in {}", listed(&one.losses)),
        [_] => "lead".to_owned(),
        _ if close.is_empty() => "lead over all the others".to_owned(),
        _ => format!("lead over {}", names(comparison, close.iter().copied())),
    };
    let lacks_seeds = |&&Place { arm, verdict, .. }: &&Place| {
        let mut summaries = tables.iter().filter_map(|table| table.summary(arm));
        let seeds = arms[arm].seed_count().min(arms[ranking.leader()].seed_count());
        matches!(verdict, Some(Verdict::TooFewSeeds | Verdict::IdenticalSeeds))
            || (seeds < ENOUGH_SEEDS && summaries.any(|summary| summary.basis == Basis::Seeds))
    };
    if close.is_empty() && arms.iter().any(Arm::is_one_training) {
        format!("The {lead} is more than chance for these runs, but other seeds may differ")
    } else if close.is_empty() {
        format!("The {lead} is more than chance")
    } else if close.iter().any(lacks_seeds) {
        format!("So few seeds cannot rule out that the {lead} is chance")
    } else if close.iter().all(|place| place.verdict == Some(Verdict::TooFewProblems)) {
        format!("So few problems differ that the {lead} may be chance")
    } else {
        format!("The {lead} may be chance")
    }
}

fn names<'a>(comparison: &Comparison, places: impl IntoIterator<Item = &'a Place>) -> String {
    named(places.into_iter().map(|place| &comparison.arms[place.arm])).unwrap_or_default()
}
