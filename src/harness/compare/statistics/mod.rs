//! Whether two samples differ by more than chance: which method fits them, and what it says.
//! `docs/statistics.md` states the same for users.

mod methods;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use self::methods::{Bootstrap, Interval, fisher, sign_flip, t_test};
pub(crate) use self::methods::{Estimate, is_close, mean};
use super::measure::{Judged, Measure};

/// Fewer seeds give neither an interval nor a verdict.
pub(crate) const FEWEST_SEEDS: usize = 3;
/// If fewer pairs differ, chance puts them all on one side more than one time in twenty.
const FEWEST_DIFFERING: usize = 6;
const LEVEL: f64 = 0.05;

/// Values are on the measure's working scale: for a geometric mean they are logarithms.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sample {
    /// The seed of each run; empty for a CSV that does not record it.
    pub seeds: Vec<u64>,
    /// Each run's mean over the problems. There is at least one.
    pub by_seed: Vec<f64>,
    /// Each problem's mean over the runs, in the same order for all arms. Some puzzles have none.
    pub by_problem: Vec<f64>,
    /// Nothing random has happened yet, so one run stands for every seed.
    pub is_untrained: bool,
}

/// What an interval resamples.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Basis {
    Seeds,
    Problems,
}

impl Sample {
    pub(crate) fn mean(&self) -> f64 {
        mean(self.by_seed.iter().copied())
    }

    fn values(&self, basis: Basis) -> &[f64] {
        match basis {
            Basis::Seeds => &self.by_seed,
            Basis::Problems => &self.by_problem,
        }
    }

    /// Whether its one value stands for every seed.
    fn is_fixed(&self) -> bool {
        self.is_untrained && !self.varies()
    }

    fn lacks_seeds(&self) -> bool {
        self.by_seed.len() < FEWEST_SEEDS && !self.is_fixed()
    }

    fn varies(&self) -> bool {
        self.by_seed.iter().any(|&value| !is_close(value, self.by_seed[0]))
    }

    /// Seeds, unless they all agree on each side. Then each side is as good as one run, and what
    /// is left to chance is the choice of problems.
    fn basis_with(&self, other: &Self) -> Basis {
        let has_only_seeds = self.by_problem.is_empty();
        if self.varies() || other.varies() || has_only_seeds {
            Basis::Seeds
        } else {
            Basis::Problems
        }
    }

    /// Whether the values of the two correspond one to one. Runs with the same seed share their
    /// random numbers, or are even the same run at two epochs.
    fn pairs_with(&self, other: &Self, basis: Basis) -> bool {
        basis == Basis::Problems
            || (self.seeds == other.seeds && self.by_seed.len() == other.by_seed.len())
    }
}

/// An arm's figure for one measure, and how it fares against the baseline.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Summary {
    pub estimate: Estimate,
    pub basis: Basis,
    /// The number of its seeds or problems, as the basis has it.
    pub units: usize,
    /// The baseline has none.
    pub contrast: Option<Contrast>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Contrast {
    pub difference: Estimate,
    /// There is none to zero.
    pub ratio: Option<Estimate>,
    pub verdict: Verdict,
}

impl Summary {
    /// The figure of `sample`, contrasted with `first` if that is given.
    pub(crate) fn of(measure: &Measure, sample: &Sample, first: Option<&Sample>) -> Self {
        let basis = sample.basis_with(first.unwrap_or(sample));
        let values = sample.values(basis);
        let estimate = if values.len() < FEWEST_SEEDS {
            Estimate::bare(sample.mean())
        } else {
            Bootstrap::paired(values, values).estimate(|own, _| own)
        };
        Self {
            estimate: estimate
                .map(|mean| measure.value_of(mean).clamp(measure.least(), measure.most())),
            basis,
            units: values.len(),
            contrast: first.map(|first| Contrast::of(measure, first, sample, basis)),
        }
    }
}

impl Contrast {
    fn of(measure: &Measure, first: &Sample, other: &Sample, basis: Basis) -> Self {
        let bootstrap = bootstrap(first, other, basis);
        let estimate = |statistic: fn(f64, f64) -> f64| {
            let of_means = |a, b| statistic(measure.value_of(a), measure.value_of(b));
            match &bootstrap {
                Some(bootstrap) => bootstrap.estimate(of_means),
                None => Estimate::bare(of_means(first.mean(), other.mean())),
            }
        };
        let difference = estimate(|a, b| b - a);
        let log_ratio = estimate(|a, b| (b / a).ln());
        let by_ratio = measure.is_judged_by_ratio() && log_ratio.interval.is_some();
        let change = if by_ratio { log_ratio } else { difference };

        let includes_zero = |Interval { low, high }| is_close(low.max(high.min(0.0)), 0.0);
        // No verdict is to contradict the interval that stands beside it.
        let verdict = match Test::of(measure, first, other).verdict() {
            Verdict::Same => Verdict::Same,
            _ if change.interval.is_some_and(includes_zero) => Verdict::WithinNoise,
            verdict => verdict,
        };
        Self {
            difference: difference.map(|value| value.clamp(-measure.most(), measure.most())),
            ratio: Some(log_ratio.map(f64::exp)).filter(|ratio| ratio.value.is_finite()),
            verdict,
        }
    }
}

/// The resamples, unless they would mean nothing.
fn bootstrap(first: &Sample, other: &Sample, basis: Basis) -> Option<Bootstrap> {
    let sides = [first, other];
    let [a, b] = sides.map(|side| side.values(basis));
    if basis == Basis::Problems {
        return (a.len() >= FEWEST_DIFFERING).then(|| Bootstrap::paired(a, b));
    }
    if first.lacks_seeds() || other.lacks_seeds() {
        return None;
    }
    let units = sides.iter().filter(|side| side.varies()).map(|side| side.by_seed.len()).min()?;
    Some(if first.pairs_with(other, basis) {
        Bootstrap::paired(a, b)
    } else {
        Bootstrap::independent(a, b, units)
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Verdict {
    Better,
    Worse,
    /// Equal on every seed or problem.
    Same,
    WithinNoise,
    TooFewSeeds,
    /// The sides differ, but their few seeds agree and so do not show the size of the noise.
    IdenticalSeeds,
    TooFewProblems,
}

/// How one sample fares against another.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Test {
    /// The two-sided p-value, or the verdict that says why there is none.
    pub p: Result<f64, Verdict>,
    pub is_better: bool,
}

impl Test {
    /// `other` against `first`.
    pub(crate) fn of(measure: &Measure, first: &Sample, other: &Sample) -> Self {
        let basis = first.basis_with(other);
        let is_same = differences(first.values(basis), other.values(basis)).next().is_none();
        let p = match basis {
            _ if is_same && first.pairs_with(other, basis) => Err(Verdict::Same),
            Basis::Problems => {
                exact(&first.by_problem, &other.by_problem).ok_or(Verdict::TooFewProblems)
            }
            Basis::Seeds => over_seeds(measure, first, other),
        };
        Self { p, is_better: measure.order(other.mean(), first.mean()).is_lt() }
    }

    pub(crate) fn verdict(self) -> Verdict {
        match self.p {
            Err(verdict) => verdict,
            Ok(p) if p > LEVEL => Verdict::WithinNoise,
            Ok(_) if self.is_better => Verdict::Better,
            Ok(_) => Verdict::Worse,
        }
    }
}

/// Holm's step-down correction, for the tests of some rivals against the best. The best was
/// picked by looking, so each step counts every pair of those still in the running.
pub(crate) fn correct(tests: &mut [Test]) {
    let rivals = tests.len();
    let p_values = tests.iter_mut().filter_map(|test| test.p.as_mut().ok());
    let mut floor = 0.0;
    for (p, left) in p_values.sorted_by(|a, b| a.total_cmp(b)).zip((1..=rivals).rev()) {
        floor = (*p * (left * (left + 1) / 2) as f64).clamp(floor, 1.0);
        *p = floor;
    }
}

fn over_seeds(measure: &Measure, first: &Sample, other: &Sample) -> Result<f64, Verdict> {
    if first.lacks_seeds() || other.lacks_seeds() {
        return Err(Verdict::TooFewSeeds);
    }
    let is_constant = !first.varies() && !other.varies();
    if is_constant && is_close(first.mean(), other.mean()) {
        return Err(Verdict::Same);
    }
    let lack = if is_constant { Verdict::IdenticalSeeds } else { Verdict::TooFewSeeds };
    let [mut a, mut b] = [(first, other), (other, first)].map(|(own, rival)| {
        if own.is_fixed() { vec![own.mean(); rival.by_seed.len()] } else { own.by_seed.clone() }
    });
    let is_paired = first.pairs_with(other, Basis::Seeds) || first.is_fixed() || other.is_fixed();

    // Results that are only won or lost are counts, whose noise is not normal.
    if is_paired && is_one_value(differences(&a, &b).map(f64::abs)) {
        return exact(&a, &b).ok_or(lack);
    }
    let is_other = |value: &f64| !is_close(*value, a[0]);
    if !is_paired && is_one_value(a.iter().chain(&b).copied().filter(is_other)) {
        let count = |side: &Vec<f64>| side.iter().filter(|value| is_other(value)).count() as u64;
        let p = fisher([&a, &b].map(|side| (count(side), side.len() as u64)));
        return if is_constant && p > LEVEL { Err(lack) } else { Ok(p) };
    }

    if measure.judged == Judged::ByRatio && a.iter().chain(&b).all(|&value| value > 0.0) {
        for value in a.iter_mut().chain(&mut b) {
            *value = value.ln();
        }
    }
    let gain = mean(b.iter().copied()) - mean(a.iter().copied());
    if gain * (other.mean() - first.mean()) <= 0.0 {
        return Ok(1.0);
    }
    let gains = a.iter().zip(&b).map(|(a, b)| b - a).collect_vec();
    Ok(if is_paired { t_test(gain, &[&gains]) } else { t_test(gain, &[&a, &b]) })
}

/// Those between corresponding values that are not equal.
fn differences<'a>(a: &'a [f64], b: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
    a.iter().zip(b).filter(|&(&a, &b)| !is_close(a, b)).map(|(a, b)| b - a)
}

fn is_one_value(values: impl Iterator<Item = f64>) -> bool {
    values.tuple_windows().all(|(a, b)| is_close(a, b))
}

fn exact(a: &[f64], b: &[f64]) -> Option<f64> {
    let differences = differences(a, b).collect_vec();
    (differences.len() >= FEWEST_DIFFERING).then(|| sign_flip(&differences))
}
