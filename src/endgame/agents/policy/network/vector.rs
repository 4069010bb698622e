//! The arithmetic of the network.
//!
//! Every product of a vector and a matrix is a [`WeightedSum`] of rows. Its columns never meet and
//! nothing is fused, so the result has the same bits with vector instructions of any width, or none.

use pulp::{Simd, WithSimd};

/// Activations, or the weights that leave one input. `N` is a multiple of 16 up to 128.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(crate) struct Row<const N: usize>(pub [f32; N]);

impl<const N: usize> Row<N> {
    pub(crate) const ZERO: Self = Self([0.0; N]);

    /// The units that a `ReLU` lets through. They are a fifth to a third, so the network is cheap.
    #[inline(always)]
    pub(super) fn positive(&self) -> Indices {
        let mut bits = 0;
        for (word, units) in self.0.chunks(32).enumerate() {
            let mut mask = 0_u32;
            for (bit, &unit) in units.iter().enumerate() {
                mask |= u32::from(unit > 0.0) << bit;
            }
            bits |= u128::from(mask) << (32 * word);
        }
        Indices(bits)
    }

    /// Zero wherever `input` was not positive: a `ReLU`, or its derivative.
    #[inline(always)]
    pub(super) fn gated_by(mut self, input: &Self) -> Self {
        for (unit, &input) in self.0.iter_mut().zip(&input.0) {
            *unit = if input > 0.0 { *unit } else { 0.0 };
        }
        self
    }

    #[inline(always)]
    pub(super) fn add_scaled<S: Simd>(&mut self, simd: S, other: &Self, factor: f32) {
        add_scaled(simd, &mut self.0, &other.0, factor);
    }

    /// Adds in one fixed order, which suits vectors of any width.
    #[inline(always)]
    pub(super) fn dot<S: Simd>(&self, simd: S, other: &Self) -> f32 {
        let mut sums = [0.0; 16];
        for (a, b) in self.0.as_chunks::<16>().0.iter().zip(other.0.as_chunks::<16>().0) {
            let pairs = S::as_simd_f32s(a).0.iter().zip(S::as_simd_f32s(b).0);
            for (sum, (&a, &b)) in S::as_mut_simd_f32s(&mut sums).0.iter_mut().zip(pairs) {
                *sum = simd.add_f32s(*sum, simd.mul_f32s(a, b));
            }
        }
        let quarter = |at: usize| (sums[at] + sums[at + 4]) + (sums[at + 8] + sums[at + 12]);
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
    }
}

/// A set of numbers below 128, which iterates in ascending order.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Indices(u128);

impl Indices {
    pub(super) const LIMIT: usize = u128::BITS as usize;

    #[inline(always)]
    pub(super) const fn insert(&mut self, index: usize) {
        self.0 |= 1 << index;
    }

    #[inline(always)]
    pub(super) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(super) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(super) fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let (mut word, mut next_word, mut base) = (self.0 as u64, (self.0 >> 64) as u64, 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if word == 0 {
                    (word, base) = (std::mem::take(&mut next_word), 64);
                }
                let index = (word != 0).then_some(base + word.trailing_zeros() as usize)?;
                word &= word - 1;
                Some(index)
            },
        )
    }
}

/// `start` plus each row of `terms` times its factor, in the order given.
pub(super) struct WeightedSum<'a, const N: usize, I> {
    pub start: &'a Row<N>,
    pub terms: I,
}

impl<const N: usize, I> WeightedSum<'_, N, I> {
    #[inline(always)]
    pub(super) const fn of(terms: I) -> Self {
        Self { start: &Row::ZERO, terms }
    }
}

impl<'a, const N: usize, I> WithSimd for WeightedSum<'a, N, I>
where
    I: Iterator<Item = (&'a Row<N>, f32)> + Clone,
{
    type Output = Row<N>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Row<N> {
        let mut sum = *self.start;
        // The running sums of one pass must leave some vector registers free.
        let split = if N / S::F32_LANES < S::REGISTER_COUNT { N } else { N / 2 };
        for (row, factor) in self.terms.clone() {
            add_scaled(simd, &mut sum.0[..split], &row.0, factor);
        }
        if split < N {
            for (row, factor) in self.terms {
                add_scaled(simd, &mut sum.0[split..], &row.0[split..], factor);
            }
        }
        sum
    }
}

#[inline(always)]
fn add_scaled<S: Simd>(simd: S, sums: &mut [f32], terms: &[f32], factor: f32) {
    let factor = simd.splat_f32s(factor);
    for (sum, &term) in S::as_mut_simd_f32s(sums).0.iter_mut().zip(S::as_simd_f32s(terms).0) {
        *sum = simd.add_f32s(*sum, simd.mul_f32s(factor, term));
    }
}
