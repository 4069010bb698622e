//! Exponential random numbers, by the ziggurat method (Marsaglia and Tsang, 2000).
//!
//! `rand_distr::Exp1` draws the same numbers, but with the platform's `exp` and `ln`, whose last
//! bits differ between systems. Those of the `libm` crate do not.

use std::sync::LazyLock;

use rand::{Rng, RngExt};

use crate::teams::optimisers::Random;

const LAYERS: usize = 256;
/// Where the tail begins, so that all layers have the same area.
const TAIL: f64 = 7.697_117_470_131_05;

/// The corners of a stack of rectangles that covers the density, from the bottom up.
pub(super) struct Ziggurat {
    widths: [f64; LAYERS + 1],
    heights: [f64; LAYERS + 1],
}

pub(super) static EXPONENTIAL: LazyLock<Ziggurat> = LazyLock::new(|| {
    let mut widths = [0.0; LAYERS + 1];
    // The lowest layer stands for the tail too.
    (widths[0], widths[1]) = (TAIL + 1.0, TAIL);
    let area = widths[0] * libm::exp(-TAIL);
    for layer in 2..LAYERS {
        let below = widths[layer - 1];
        widths[layer] = -libm::log(area / below + libm::exp(-below));
    }
    Ziggurat { widths, heights: widths.map(|x| libm::exp(-x)) }
});

impl Ziggurat {
    #[inline]
    pub(super) fn sample(&self, random: &mut Random) -> f64 {
        loop {
            let bits = random.next_u64();
            let layer = bits as usize % LAYERS;
            let x = ((bits >> 12) as f64 + 0.5) * f64::EPSILON * self.widths[layer];
            if x < self.widths[layer + 1] {
                return x;
            }
            if layer == 0 {
                return TAIL - libm::log(random.random());
            }
            let (low, high) = (self.heights[layer], self.heights[layer + 1]);
            if high + (low - high) * random.random::<f64>() < libm::exp(-x) {
                return x;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn it_draws_what_rand_distr_does() {
        let [mut ours, mut theirs] = [7; 2].map(Random::seed_from_u64);
        let mut greatest = 0.0_f64;
        for _ in 0..100_000 {
            let x = EXPONENTIAL.sample(&mut ours);
            assert!((x - theirs.sample::<f64, _>(rand_distr::Exp1)).abs() < 1e-12);
            greatest = greatest.max(x);
        }
        assert!(greatest > TAIL);
    }
}
