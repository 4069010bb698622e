//! The order of the arms, and whether the leader's place is more than chance.

use std::cmp::Ordering;

use itertools::Itertools;

use super::measure::Measure;
use super::statistics::{Sample, Test, Verdict, correct};

/// A measure that ranks, with each arm's sample if it has one.
pub(super) type Criterion = (&'static Measure, Vec<Option<Sample>>);

/// The arms in the lexicographic order of some measures.
pub(crate) struct Ranking {
    /// The measures that decide, each only where those before it tie.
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
    /// Against the leader, corrected for the number of comparisons. The leader has none.
    pub verdict: Option<Verdict>,
    /// The names of the criteria in which it is behind the leader by more than chance.
    pub losses: Vec<&'static str>,
}

impl Ranking {
    pub(super) fn of(arms: usize, criteria: &[Criterion]) -> Self {
        let mut places = Vec::<Place>::new();
        for arm in order((0..arms).collect(), criteria) {
            let above = places.last();
            let decided_by = above.and_then(|above| {
                criteria.iter().position(|criterion| !is_tie(criterion, above.arm, arm))
            });
            let rank =
                above.filter(|_| decided_by.is_none()).map_or(places.len() + 1, |it| it.rank);
            places.push(Place { arm, rank, decided_by, verdict: None, losses: Vec::new() });
        }
        let leader = places[0].arm;
        let test = |place: &mut Place| {
            let test = |(measure, samples): &Criterion| {
                let (leader, own) = samples[leader].as_ref().zip(samples[place.arm].as_ref())?;
                Some((measure.name, Test::of(measure, leader, own)))
            };
            let (measures, tests): (Vec<_>, Vec<_>) = criteria.iter().filter_map(test).unzip();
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

/// `arms` with the best first. One without a value comes last.
fn order(mut arms: Vec<usize>, criteria: &[Criterion]) -> Vec<usize> {
    let [first @ (measure, samples), rest @ ..] = criteria else {
        return arms.into_iter().sorted().collect();
    };
    let value = |arm: usize| samples[arm].as_ref().map(Sample::mean);
    arms.sort_by(|&a, &b| measure.sorting(value(a), value(b)));
    arms.chunk_by(|&a, &b| is_tie(first, a, b)).flat_map(|tied| order(tied.into(), rest)).collect()
}

fn is_tie((measure, samples): &Criterion, a: usize, b: usize) -> bool {
    match (&samples[a], &samples[b]) {
        (Some(a), Some(b)) => measure.order(a.mean(), b.mean()) == Ordering::Equal,
        (a, b) => a.is_none() && b.is_none(),
    }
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
