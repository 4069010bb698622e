//! Which test fits two samples, and what it says.

use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use super::exact::{fisher, sign_flip};
use super::{Basis, Sample, is_close, mean};
use crate::harness::compare::{Judged, Measure};

/// Fewer seeds give neither an interval nor a verdict.
pub(crate) const FEWEST_SEEDS: usize = 3;
/// If fewer pairs differ, chance puts them all on one side more than one time in twenty.
pub(super) const FEWEST_DIFFERING: usize = 6;
const LEVEL: f64 = 0.05;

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
    let sides = [first, other];
    if sides.iter().any(|side| side.by_seed.len() < FEWEST_SEEDS && !side.is_fixed()) {
        return Err(Verdict::TooFewSeeds);
    }
    let is_constant = !first.varies() && !other.varies();
    if is_constant && is_close(first.mean(), other.mean()) {
        return Err(Verdict::Same);
    }
    let lack = if is_constant { Verdict::IdenticalSeeds } else { Verdict::TooFewSeeds };
    let [a, b] = [(first, other), (other, first)].map(|(own, rival)| {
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

    let by_logarithm =
        measure.judged == Judged::ByRatio && a.iter().chain(&b).all(|&value| value > 0.0);
    let [a, b] = [a, b].map(|side| {
        side.into_iter().map(|value| if by_logarithm { value.ln() } else { value }).collect_vec()
    });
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

/// The two-sided p-value of `gain`, whose noise is that of the means of `samples`: Student's test
/// for one sample, and Welch's for two.
fn t_test(gain: f64, samples: &[&[f64]]) -> f64 {
    let variance = |sample: &&[f64]| sample.variance() / sample.len() as f64;
    let total: f64 = samples.iter().map(variance).sum();
    let part = |sample: &&[f64]| (variance(sample) / total).powi(2) / (sample.len() - 1) as f64;
    let freedom = samples.iter().map(part).sum::<f64>().recip();
    // Without any noise there are no degrees of freedom, and only the signs are left to count.
    let signs = || (1.0 - samples[0].len() as f64).exp2();
    StudentsT::new(0.0, 1.0, freedom)
        .map_or_else(|_| signs(), |t| 2.0 * t.sf(gain.abs() / total.sqrt()))
}
