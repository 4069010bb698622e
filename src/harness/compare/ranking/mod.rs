//! The order of the arms, and whether the leader's place is more than chance.

use std::iter::zip;

use itertools::Itertools;

use super::measure::Measure;
use super::statistics::{Sample, Test, Verdict, correct};

/// A measure that ranks, with each arm's sample if it has one.
pub(super) type Criterion = (&'static Measure, Vec<Option<Sample>>);

/// The arms in the lexicographic order of some measures, in which a hair decides only at the end.
pub(crate) struct Ranking {
    /// The measures that decide, each only between arms that are near in those before it.
    pub criteria: Vec<&'static Measure>,
    /// The leader first.
    pub places: Vec<Place>,
}

pub(crate) struct Place {
    pub arm: usize,
    /// From 1. Arms that tie share one.
    pub rank: usize,
    /// The index of the criterion that puts it behind the arm above, unless they tie.
    pub decided_by: Option<usize>,
    /// This many criteria were passed over before one put it behind the leader.
    pub passed_over: usize,
    /// Against the leader, corrected for the number of comparisons. The leader has none.
    pub verdict: Option<Verdict>,
    /// The names of the criteria in which it is behind the leader by more than chance.
    pub losses: Vec<&'static str>,
}

impl Ranking {
    pub(super) fn of(arms: usize, criteria: &[Criterion]) -> Self {
        let tiers = tiers(arms, criteria);
        let parting = |a: usize, b: usize| zip(&tiers[a], &tiers[b]).position(|(a, b)| a != b);
        let mut places = Vec::<Place>::new();
        for arm in (0..arms).sorted_by_key(|&arm| &tiers[arm]) {
            let above = places.last();
            let decided_by = above.and_then(|above| parting(above.arm, arm));
            let decided_by = decided_by.map(|step| step % criteria.len());
            let rank =
                above.filter(|_| decided_by.is_none()).map_or(places.len() + 1, |it| it.rank);
            let is_measured =
                |&step: &usize| criteria.get(step).is_some_and(|it| it.1[arm].is_some());
            let step = places.first().and_then(|leader| parting(leader.arm, arm));
            let passed_over = step.filter(is_measured).unwrap_or(0);
            let (verdict, losses) = (None, Vec::new());
            places.push(Place { arm, rank, decided_by, passed_over, verdict, losses });
        }
        let leader = places[0].arm;
        let test = |place: &mut Place| {
            let test = |(measure, samples): &Criterion| {
                let (leader, own) = samples[leader].as_ref().zip(samples[place.arm].as_ref())?;
                Some((measure.name, Test::of(measure, leader, own)))
            };
            let (measures, tests): (Vec<_>, Vec<_>) =
                criteria[place.passed_over..].iter().filter_map(test).unzip();
            let losses = losses(&tests).filter(|(_, test)| test.verdict() == Verdict::Worse);
            place.losses = losses.map(|(index, _)| measures[index]).collect();
            overall(&tests)
        };
        let mut tests = places[1..].iter_mut().map(test).collect_vec();
        correct(&mut tests);
        for (place, test) in places[1..].iter_mut().zip(tests) {
            place.verdict = Some(test.verdict());
        }
        Self { criteria: criteria.iter().map(|&(measure, _)| measure).collect(), places }
    }

    /// The arms, the leader first.
    pub(crate) fn order(&self) -> impl Iterator<Item = usize> {
        self.places.iter().map(|place| place.arm)
    }

    pub(crate) fn leader(&self) -> usize {
        self.places[0].arm
    }
}

/// For each arm, its tier after each step. A step splits every tier by one criterion: the best arm
/// takes those that are near it, then the best of the rest does, and so on. The criteria then come
/// round again without their margins. An arm without a value comes last.
fn tiers(arms: usize, criteria: &[Criterion]) -> Vec<Vec<usize>> {
    let mut tiers = vec![Vec::new(); arms];
    for (has_margin, (measure, samples)) in [true, false].into_iter().cartesian_product(criteria) {
        let values = samples.iter().map(|own| own.as_ref().map(Sample::mean)).collect_vec();
        let is_level = |arm: usize, best: usize| match (values[arm], values[best]) {
            (Some(value), Some(best)) if has_margin => measure.is_near(value, best),
            (Some(value), Some(best)) => measure.order(value, best).is_eq(),
            (value, best) => value.is_none() && best.is_none(),
        };
        let before = tiers.clone();
        let order = (0..arms).sorted_by(|&a, &b| {
            before[a].cmp(&before[b]).then(measure.sorting(values[a], values[b]))
        });
        let (order, mut tier) = (order.collect_vec(), 0);
        for (at, &arm) in order.iter().enumerate() {
            let best = order[tier];
            if before[arm] != before[best] || !is_level(arm, best) {
                tier = at;
            }
            tiers[arm].push(tier);
        }
    }
    tiers
}

/// The tests, by their index, that may show a rival to be behind the leader. Any criterion can,
/// unless the rival has clearly won an earlier one. Each pays for all that were tried (Bonferroni).
fn losses(tests: &[Test]) -> impl Iterator<Item = (usize, Test)> {
    let tried = tests.iter().filter(|test| test.p.is_ok()).count() as f64;
    let open = tests.iter().take_while(|test| test.verdict() != Verdict::Better).enumerate();
    open.filter(|(_, test)| !test.is_better)
        .map(move |(index, &test)| (index, Test { p: test.p.map(|p| p * tried), ..test }))
}

/// One test that a rival is behind the leader.
fn overall(tests: &[Test]) -> Test {
    let p = match tests.iter().find(|test| test.p != Err(Verdict::Same)) {
        None => Err(Verdict::Same),
        Some(first) if tests.iter().all(|test| test.p.is_err()) => first.p,
        Some(_) => Ok(losses(tests).filter_map(|(_, test)| test.p.ok()).fold(1.0, f64::min)),
    };
    Test { p, is_better: false }
}

#[cfg(test)]
mod tests;
