//! The first lines: who leads, how sure that is, and whether the costs are equal.

use std::cmp::Ordering;

use itertools::{Itertools, chain};

use super::wording::{self, called, listed, named};
use crate::harness::compare::measure::MARGIN;
use crate::harness::compare::statistics::{Basis, Verdict};
use crate::harness::compare::{Analysis, Arm, Comparison, Measure, Place, Run};
use crate::harness::numbers::grouped;

/// Costs within this factor of each other count as equal.
const EQUAL_COST: f64 = 1.1;
/// With fewer seeds than this, a lead within noise is put down to their number.
const ENOUGH_SEEDS: usize = 10;

pub(super) fn of(analysis: &Analysis, comparison: &Comparison) -> Vec<String> {
    let answer = match &comparison.arms[..] {
        [_] if comparison.absent.is_empty() && analysis.comparisons.len() > 1 => None,
        [only] if comparison.absent.is_empty() => {
            Some(format!("{} stands alone; name another run to compare it with.", called(only)))
        }
        [only] => Some(format!("Only {} has results.", called(only))),
        _ => Some(lead(comparison)),
    };
    chain!(mismatch(analysis, comparison), answer, unequal_cost(comparison)).collect()
}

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
    let limit = cheap.runs.iter().map(Run::cost).max().filter(|&it| it > 0 && !dear.is_limited);
    let remedy = limit.map(|limit| format!(" Add --cost {limit} to give them the same limit."));
    let (unit, remedy) = (comparison.puzzle.cost_unit, remedy.unwrap_or_default());
    let [least, most, cheap, dear] = [grouped(least), grouped(most), called(cheap), called(dear)];
    Some(format!("The costs differ: {dear} spent {most} {unit} and {cheap} {least}.{remedy}"))
}

/// Sets the leader against the best of the rows that do not tie with it.
fn lead(comparison: &Comparison) -> String {
    let (ranking, rows) = (&comparison.ranking, comparison.arms.len());
    let (first, rest) = ranking.places.split_at(ranking.places.partition_point(|it| it.rank == 1));
    let leaders = names(comparison, first);
    let Some(next) = rest.first() else { return format!("{leaders} tie in every ranked measure.") };
    let measures = |criteria: &[&Measure], is_wanted: fn(Ordering) -> bool| {
        let describe = |&measure: &&Measure| {
            let value = |arm| Some(comparison.estimate(measure, arm)?.value);
            let (own, other) = value(ranking.leader()).zip(value(next.arm))?;
            is_wanted(measure.order(own, other)).then(|| wording::against(measure, own, other))
        };
        listed(criteria.iter().filter_map(describe))
    };
    let (passed_over, counted) = ranking.criteria.split_at(next.passed_over);
    let near = measures(passed_over, Ordering::is_ne);
    let (ahead, behind) = (measures(counted, Ordering::is_lt), measures(counted, Ordering::is_gt));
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
