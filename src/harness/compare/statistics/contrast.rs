//! An arm's figure for one measure, and its verdict against the first arm.

use super::bootstrap::Bootstrap;
use super::{Basis, Estimate, Interval, Sample, is_close};
use crate::harness::compare::{Direction, Measure};

/// Fewer seeds give neither an interval nor a verdict.
pub(crate) const FEWEST_SEEDS: usize = 3;
/// If fewer pairs differ, chance puts them all on one side more than one time in twenty.
const FEWEST_DIFFERING: usize = 6;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Figure {
    pub estimate: Estimate,
    pub basis: Basis,
    /// The number of its seeds or problems, as the basis has it.
    pub units: usize,
    /// The first arm has none.
    pub contrast: Option<Contrast>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Contrast {
    pub difference: Estimate,
    /// There is none to zero.
    pub ratio: Option<Estimate>,
    pub verdict: Verdict,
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
    /// The sides differ, but their seeds agree and so do not show the size of the noise.
    IdenticalSeeds,
    TooFewProblems,
}

impl Figure {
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
            estimate: estimate.map(|mean| measure.value_of(mean).clamp(0.0, measure.most())),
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
                Ok(bootstrap) => bootstrap.estimate(of_means),
                Err(_) => Estimate::bare(of_means(first.mean(), other.mean())),
            }
        };
        let difference = estimate(|a, b| b - a);
        let log_ratio = estimate(|a, b| (b / a).ln());
        let by_ratio = measure.is_judged_by_ratio() && log_ratio.interval.is_some();
        let change = if by_ratio { log_ratio } else { difference };

        let differing = first.pairs_with(other, basis).then(|| first.differing(other, basis));
        let verdict = match bootstrap {
            _ if differing == Some(0) => Verdict::Same,
            Err(lack) => lack,
            Ok(_) => judge(measure, change, basis, differing),
        };
        Self {
            difference: difference.map(|value| value.clamp(-measure.most(), measure.most())),
            ratio: Some(log_ratio.map(f64::exp)).filter(|ratio| ratio.value.is_finite()),
            verdict,
        }
    }
}

/// The resamples, or the verdict that says why they would mean nothing.
fn bootstrap(first: &Sample, other: &Sample, basis: Basis) -> Result<Bootstrap, Verdict> {
    let sides = [first, other];
    let [a, b] = sides.map(|side| side.values(basis));
    if basis == Basis::Problems {
        let is_enough = a.len() >= FEWEST_DIFFERING;
        return is_enough.then(|| Bootstrap::paired(a, b)).ok_or(Verdict::TooFewProblems);
    }
    if sides.iter().any(|side| side.by_seed.len() < FEWEST_SEEDS && !side.is_untrained) {
        return Err(Verdict::TooFewSeeds);
    }
    match sides.iter().filter(|side| side.varies()).map(|side| side.by_seed.len()).min() {
        None if is_close(a[0], b[0]) => Err(Verdict::Same),
        None => Err(Verdict::IdenticalSeeds),
        Some(..FEWEST_SEEDS) => Err(Verdict::TooFewSeeds),
        Some(_) if first.pairs_with(other, basis) => Ok(Bootstrap::paired(a, b)),
        Some(units) => Ok(Bootstrap::independent(a, b, units)),
    }
}

/// `change` is zero for no difference. `differing` counts the pairs that differ, if there are pairs.
fn judge(measure: &Measure, change: Estimate, basis: Basis, differing: Option<usize>) -> Verdict {
    let Interval { low, high } =
        change.interval.unwrap_or(Interval { low: change.value, high: change.value });
    let are_few = differing.is_some_and(|differing| differing < FEWEST_DIFFERING);
    match basis {
        _ if is_close(low.max(high.min(0.0)), 0.0) => Verdict::WithinNoise,
        Basis::Problems if are_few => Verdict::TooFewProblems,
        Basis::Seeds if are_few && change.interval.is_none() => Verdict::TooFewSeeds,
        _ if (low > 0.0) == (measure.better == Direction::Higher) => Verdict::Better,
        _ => Verdict::Worse,
    }
}
