//! 95% bootstrap intervals for functions of two means.

use rand::distr::{Distribution, Open01, Uniform};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use statrs::statistics::Statistics;

use super::{is_close, mean};

const RESAMPLES: usize = 10_000;
const TAIL: f64 = 0.025;
/// The means of more values than this are drawn from their normal limit, which costs one pass.
const MOST_RESAMPLED: usize = 2000;

/// A figure, with its interval if it has one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub interval: Option<Interval>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub(super) const fn bare(value: f64) -> Self {
        Self { value, interval: None }
    }

    /// `increasing` must keep the order of its arguments.
    pub(super) fn map(self, increasing: impl Fn(f64) -> f64) -> Self {
        let map =
            |Interval { low, high }| Interval { low: increasing(low), high: increasing(high) };
        Self { value: increasing(self.value), interval: self.interval.map(map) }
    }
}

/// The means of two samples, and those of their resamples. The same input gives the same draws.
pub(super) struct Bootstrap {
    observed: [f64; 2],
    resampled: Vec<[f64; 2]>,
    widening: f64,
}

impl Bootstrap {
    /// Draws `a[i]` and `b[i]` together. There must be at least two pairs.
    pub(super) fn paired(a: &[f64], b: &[f64]) -> Self {
        Self {
            observed: [a, b].map(|values| mean(values.iter().copied())),
            resampled: resample(a, b, &mut Xoshiro256PlusPlus::seed_from_u64(0)),
            widening: widening(a.len()),
        }
    }

    /// Draws from each sample apart. `units`, at least two, is the size that limits the precision.
    pub(super) fn independent(a: &[f64], b: &[f64], units: usize) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let [of_a, of_b] = [a, b].map(|values| resample(values, values, &mut random));
        Self {
            observed: [a, b].map(|values| mean(values.iter().copied())),
            resampled: of_a.iter().zip(&of_b).map(|(a, b)| [a[0], b[0]]).collect(),
            widening: widening(units),
        }
    }

    /// The percentile interval of `statistic`, widened about its observed value. There is none if
    /// some resample leaves it undefined, or if all agree.
    pub(super) fn estimate(&self, statistic: impl Fn(f64, f64) -> f64) -> Estimate {
        let value = statistic(self.observed[0], self.observed[1]);
        let mut values: Vec<_> = self.resampled.iter().map(|&[a, b]| statistic(a, b)).collect();
        if !values.iter().all(|value| value.is_finite()) {
            return Estimate::bare(value);
        }
        values.sort_unstable_by(f64::total_cmp);
        let beyond = (TAIL * RESAMPLES as f64) as usize;
        let [low, high] = [values[beyond], values[RESAMPLES - 1 - beyond]]
            .map(|bound| value + self.widening * (bound - value));
        Estimate { value, interval: (!is_close(low, high)).then_some(Interval { low, high }) }
    }
}

/// How much wider Student's interval is than a percentile interval of `units` normal values.
/// Without this factor, a "95%" interval over five seeds would miss one time in six.
fn widening(units: usize) -> f64 {
    let freedom = units as f64 - 1.0;
    // The two distributions agree long before this, and the quantile loses precision after it.
    let student = StudentsT::new(0.0, 1.0, freedom.min(10_000.0)).expect("at least two units");
    (units as f64 / freedom).sqrt() * student.inverse_cdf(1.0 - TAIL)
        / Normal::standard().inverse_cdf(1.0 - TAIL)
}

fn resample(a: &[f64], b: &[f64], random: &mut Xoshiro256PlusPlus) -> Vec<[f64; 2]> {
    if a.len() > MOST_RESAMPLED {
        return normal_limit(a, b, random);
    }
    let mut pairs: Vec<_> = a.iter().zip(b).map(|(&a, &b)| [a, b]).collect();
    // So that the order of the rows in a file does not count.
    pairs.sort_unstable_by(|x, y| x[0].total_cmp(&y[0]).then(x[1].total_cmp(&y[1])));
    let index = Uniform::new(0, pairs.len()).expect("a sample is never empty");
    let means = |_| {
        let drawn = (0..pairs.len()).map(|_| pairs[index.sample(random)]);
        let sums = drawn.fold([0.0; 2], |sums, pair| [sums[0] + pair[0], sums[1] + pair[1]]);
        sums.map(|sum| sum / pairs.len() as f64)
    };
    (0..RESAMPLES).map(means).collect()
}

/// Draws from the bivariate normal distribution that resampled means tend to.
fn normal_limit(a: &[f64], b: &[f64], random: &mut Xoshiro256PlusPlus) -> Vec<[f64; 2]> {
    let count = a.len() as f64;
    let [mean_a, mean_b] = [a, b].map(|values| mean(values.iter().copied()));
    let variance = a.population_variance();
    let slope = if variance > 0.0 { a.population_covariance(b) / variance } else { 0.0 };
    let residuals = a.iter().zip(b).map(|(a, b)| b - slope * a);
    let [error_a, error_left] =
        [variance, residuals.population_variance()].map(|variance| (variance / count).sqrt());
    let means = |_| {
        let [x, y] = [(); 2].map(|()| Normal::standard().inverse_cdf(random.sample(Open01)));
        [mean_a + error_a * x, mean_b + slope * error_a * x + error_left * y]
    };
    (0..RESAMPLES).map(means).collect()
}
