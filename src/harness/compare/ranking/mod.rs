//! Which arm is best, and which cannot be told from it.

use itertools::Itertools;

use super::statistics::{Estimate, Sample, Summary, Test, Verdict, correct};
use super::{Measure, MeasureTable};

/// The samples of some arms for a measure, over the problems on which all of them have a value.
/// An arm that has none, or would leave none, gets no sample.
pub(super) type Samples<'a> = &'a dyn Fn(&Measure, &[usize]) -> Vec<Option<Sample>>;

/// The arms in the lexicographic order of some measures.
pub(crate) struct Ranking {
    /// The measures that decide, each only where those before it tie.
    pub criteria: Vec<&'static Measure>,
    /// The best first.
    pub places: Vec<Place>,
    /// What puts the best ahead of the next, unless they tie; and then what shows that to be more
    /// than chance, if that is another criterion.
    pub lead: Vec<Gap>,
    /// For each criterion on which the best is beaten, its clearest defeat.
    pub defeats: Vec<Gap>,
}

pub(crate) struct Place {
    pub arm: usize,
    /// For each criterion, over the problems on which this arm has a value. Only a ranking
    /// that is shown has them.
    pub estimates: Vec<Option<Estimate>>,
    /// From 1. Arms that tie share one.
    pub rank: usize,
    /// Corrected for the number of comparisons. The best has none.
    pub against_best: Option<Verdict>,
}

/// An arm against the best in one measure, on the problems that both have a value for.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    pub arm: usize,
    pub measure: &'static Measure,
    pub problems: usize,
    pub own: f64,
    pub best: f64,
    pub test: Test,
}

impl Ranking {
    pub(super) fn of(arms: usize, criteria: &[&'static Measure], samples: Samples) -> Self {
        let mut places = Vec::new();
        for tier in tiers((0..arms).collect(), criteria, samples) {
            let rank = places.len() + 1;
            places.extend(tier.into_iter().map(|arm| Place {
                arm,
                estimates: Vec::new(),
                rank,
                against_best: None,
            }));
        }
        let best = places[0].arm;
        let gaps_of = |Place { arm, .. }: &Place| {
            criteria
                .iter()
                .filter_map(|measure| Gap::of(measure, best, *arm, samples))
                .collect_vec()
        };
        let gaps = places[1..].iter().map(gaps_of).collect_vec();
        let mut tests = gaps.iter().map(|gaps| overall(gaps)).collect_vec();
        correct(&mut tests);
        for (place, test) in places[1..].iter_mut().zip(tests) {
            place.against_best = Some(test.verdict());
        }

        let next = || gaps.iter().take(1).flatten();
        let deciding = next().find(|gap| gap.measure.order(gap.own, gap.best).is_ne());
        let proving = next().find(|gap| gap.test.verdict() == Verdict::Worse);
        let lead =
            deciding.into_iter().chain(proving).unique_by(|gap| gap.measure.id).copied().collect();
        let defeat = |&measure: &&Measure| {
            let wins =
                gaps.iter().flatten().filter(|gap| gap.measure == measure && gap.test.is_better);
            let clarity =
                |gap: &&Gap| (gap.test.verdict() == Verdict::Better, (gap.own - gap.best).abs());
            wins.max_by(|a, b| clarity(a).partial_cmp(&clarity(b)).expect("values are finite"))
                .copied()
        };
        let defeats = criteria.iter().filter_map(defeat).collect();
        Self { criteria: criteria.to_vec(), places, lead, defeats }
    }

    /// Fills in each arm's own figures. Those of `tables` serve where they cover as many problems.
    pub(super) fn estimate(&mut self, tables: &[MeasureTable], samples: Samples) {
        for place in &mut self.places {
            let estimate = |&measure: &&Measure| {
                let sample = samples(measure, &[place.arm]).pop()??;
                let table = tables.iter().find(|table| table.measure == measure);
                let table =
                    table.filter(|table| table.problems.unwrap_or(0) == sample.by_problem.len());
                let known = table.and_then(|table| table.summary(place.arm));
                Some(known.unwrap_or_else(|| Summary::of(measure, &sample, None)).estimate)
            };
            place.estimates = self.criteria.iter().map(estimate).collect();
        }
    }

    /// The arms, the best first.
    pub(crate) fn order(&self) -> impl Iterator<Item = usize> {
        self.places.iter().map(|place| place.arm)
    }

    pub(crate) fn best(&self) -> usize {
        self.places[0].arm
    }
}

impl Gap {
    fn of(measure: &'static Measure, best: usize, arm: usize, samples: Samples) -> Option<Self> {
        let (best, own) = samples(measure, &[best, arm]).into_iter().flatten().collect_tuple()?;
        Some(Self {
            arm,
            measure,
            problems: own.by_problem.len(),
            own: measure.value_of(own.mean()),
            best: measure.value_of(best.mean()),
            test: Test::of(measure, &best, &own),
        })
    }
}

/// Groups of `arms` that tie on all `criteria`, the best first. One without a value comes last.
fn tiers(arms: Vec<usize>, criteria: &[&Measure], samples: Samples) -> Vec<Vec<usize>> {
    let ([measure, rest @ ..], [_, _, ..]) = (criteria, &arms[..]) else { return vec![arms] };
    let means = samples(measure, &arms).into_iter().map(|sample| Some(sample?.mean()));
    let mut scored = means.zip(arms).collect_vec();
    scored.sort_by(|a, b| measure.sorting(a.0, b.0));
    let is_tie = |a: Option<f64>, b| a.zip(b).map_or(a == b, |(a, b)| measure.order(a, b).is_eq());
    let tied = scored.chunk_by(|a, b| is_tie(a.0, b.0));
    tied.flat_map(|tied| tiers(tied.iter().map(|&(_, arm)| arm).sorted().collect(), rest, samples))
        .collect()
}

/// One test that a rival is behind the best. Any criterion can show that, unless the rival has
/// clearly won an earlier one; the p-value pays for each that was tried (Bonferroni).
fn overall(gaps: &[Gap]) -> Test {
    let tests = || gaps.iter().map(|gap| gap.test);
    let tried = tests().filter(|test| test.p.is_ok()).count();
    let losses = tests().take_while(|test| test.verdict() != Verdict::Better);
    let least =
        losses.filter(|test| !test.is_better).filter_map(|test| test.p.ok()).reduce(f64::min);
    let p = match tests().find(|test| test.p != Err(Verdict::Same)) {
        None => Err(Verdict::Same),
        Some(first) if tried == 0 => first.p,
        Some(_) => Ok(least.map_or(1.0, |p| p * tried as f64)),
    };
    Test { p, is_better: false }
}

#[cfg(test)]
mod tests;
