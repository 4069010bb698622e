//! Exact tests, which assume nothing about the shape of the noise.

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::factorial::ln_binomial;

/// With more differences than this, their sum has its normal limit.
const MOST_FLIPPED: usize = 1000;
/// The sizes of the differences are rounded up to steps, about this many in all.
const STEPS: f64 = 65_536.0;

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
