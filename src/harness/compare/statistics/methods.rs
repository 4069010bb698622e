//! The textbook methods, on plain numbers: bootstrap intervals, exact tests and t-tests.

use rand::distr::{Distribution, Open01, Uniform};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};
use statrs::function::factorial::ln_binomial;
use statrs::statistics::Statistics;

const RESAMPLES: usize = 10_000;
const TAIL: f64 = 0.025;
/// The means of more values than this are drawn from their normal limit, which costs one pass.
const MOST_RESAMPLED: usize = 2000;
/// With more differences than this, their sum has its normal limit.
const MOST_FLIPPED: usize = 1000;
/// The sizes of the differences are rounded up to steps, about this many in all.
const STEPS: f64 = 65_536.0;

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0_usize), |(sum, count), value| (sum + value, count + 1));
    sum / count as f64
}

/// Whether two figures are equal but for the rounding of their sums.
pub(crate) fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-10 * a.abs().max(b.abs()).max(1.0)
}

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

/// The means of two samples, and those of their resamples, for 95% intervals. The same input gives
/// the same draws.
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

/// The two-sided p-value of Fisher's randomisation test: how often `differences`, none of them
/// zero, would sum to as much with random signs. If all have one size, this is the sign test.
pub(super) fn sign_flip(differences: &[f64]) -> f64 {
    if differences.len() > MOST_FLIPPED {
        let spread = differences.iter().map(|each| each * each).sum::<f64>().sqrt();
        return 2.0 * Normal::standard().sf(differences.iter().sum::<f64>().abs() / spread);
    }
    // A power of two keeps whole numbers whole, and so their ties.
    let total: f64 = differences.iter().map(|each| each.abs()).sum();
    let scale = (STEPS / total).log2().floor().exp2();
    let steps = |difference: &f64| ((difference.abs() * scale - 1e-6).ceil() as usize).max(1);
    let side = |sign: f64| differences.iter().filter(|&each| each * sign > 0.0).map(steps).sum();
    let smaller: usize = usize::min(side(1.0), side(-1.0));

    // The chance of each sum that one side can have, up to the one that it has.
    let mut chances = vec![0.0; smaller + 1];
    chances[0] = 1.0;
    for size in differences.iter().map(steps) {
        for sum in (0..=smaller).rev() {
            let with_it = sum.checked_sub(size).map_or(0.0, |rest| chances[rest]);
            chances[sum] = f64::midpoint(chances[sum], with_it);
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

/// The two-sided p-value of Fisher's exact test, for two samples of `(successes, size)`. As in
/// R, it is the chance of all tables with these margins that are no likelier than this.
pub(super) fn fisher([(won, size), (other_won, other_size)]: [(u64, u64); 2]) -> f64 {
    // R's allowance for rounding, which must not part tables that are equally likely.
    const TOLERANCE: f64 = 1.0 + 1e-7;
    let successes = won + other_won;
    let all = ln_binomial(size + other_size, successes);
    let chance =
        |own| (ln_binomial(size, own) + ln_binomial(other_size, successes - own) - all).exp();
    let tables = successes.saturating_sub(other_size)..=successes.min(size);
    tables.map(chance).filter(|&other| other <= TOLERANCE * chance(won)).sum::<f64>().min(1.0)
}

/// The two-sided p-value of `gain`, whose noise is that of the means of `samples`: Student's test
/// for one sample, and Welch's for two.
pub(super) fn t_test(gain: f64, samples: &[&[f64]]) -> f64 {
    let variance = |sample: &&[f64]| sample.variance() / sample.len() as f64;
    let total: f64 = samples.iter().map(variance).sum();
    let part = |sample: &&[f64]| (variance(sample) / total).powi(2) / (sample.len() - 1) as f64;
    let freedom = samples.iter().map(part).sum::<f64>().recip();
    // Without any noise there are no degrees of freedom, and only the signs are left to count.
    let signs = || (1.0 - samples[0].len() as f64).exp2();
    StudentsT::new(0.0, 1.0, freedom)
        .map_or_else(|_| signs(), |t| 2.0 * t.sf(gain.abs() / total.sqrt()))
}
