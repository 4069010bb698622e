//! An arm's figure for one measure, and its verdict against the baseline.

use super::bootstrap::Bootstrap;
use super::significance::FEWEST_DIFFERING;
use super::{Basis, Estimate, FEWEST_SEEDS, Interval, Sample, Test, Verdict, is_close};
use crate::harness::compare::Measure;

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
    if sides.iter().any(|side| side.by_seed.len() < FEWEST_SEEDS && !side.is_fixed()) {
        return None;
    }
    let units = sides.iter().filter(|side| side.varies()).map(|side| side.by_seed.len()).min()?;
    Some(if first.pairs_with(other, basis) {
        Bootstrap::paired(a, b)
    } else {
        Bootstrap::independent(a, b, units)
    })
}
