//! Backpropagation: from the derivatives of a loss by the outputs to those by every layer's sums.

use pulp::{Arch, Simd, WithSimd};

use super::features::MOVE_OUTPUTS;
use super::vector::{Indices, Row, WeightedSum};
use super::{Activations, NARROW, Network, ScoredMove, WIDE};

/// The derivatives of one sample's loss by the network's outputs.
#[derive(Clone)]
pub(crate) struct OutputGradient {
    pub(super) value: f32,
    pub(super) logits: Row<MOVE_OUTPUTS>,
    nonzero: Indices,
}

impl OutputGradient {
    /// From the derivatives by the value, and by the scores of some moves.
    #[inline]
    pub(crate) fn new(value: f32, scores: impl IntoIterator<Item = (ScoredMove, f32)>) -> Self {
        let mut gradient = Self { value, logits: Row::ZERO, nonzero: Indices::default() };
        for (scored, derivative) in scores {
            for output in scored.outputs.map(usize::from) {
                gradient.logits.0[output] += derivative;
                gradient.nonzero.insert(output);
            }
        }
        gradient
    }
}

/// One sample's gradient in factors: a weight's is its input times the derivative by its sum.
pub(crate) struct Gradient {
    pub inputs: Activations,
    pub(super) first: Row<WIDE>,
    pub(super) second: Row<NARROW>,
    pub(super) third: Row<NARROW>,
    pub(super) outputs: OutputGradient,
}

/// The dense layers transposed, so that going back through one is a sum of rows too.
pub(crate) struct Backpropagation {
    hidden: [Row<WIDE>; NARROW],
    residual: [Row<NARROW>; NARROW],
    policy: [Row<NARROW>; MOVE_OUTPUTS],
    value: Row<NARROW>,
}

impl Backpropagation {
    pub(crate) fn through(network: &Network) -> Self {
        Self {
            hidden: transposed(&network.hidden),
            residual: transposed(&network.residual),
            policy: transposed(&network.policy),
            value: network.value,
        }
    }

    #[inline]
    pub(crate) fn gradient(
        &self,
        arch: Arch,
        inputs: &Activations,
        outputs: &OutputGradient,
    ) -> Gradient {
        arch.dispatch(Backward { layers: self, inputs, outputs })
    }
}

struct Backward<'a> {
    layers: &'a Backpropagation,
    inputs: &'a Activations,
    outputs: &'a OutputGradient,
}

impl WithSimd for Backward<'_> {
    type Output = Gradient;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Gradient {
        let Self { layers, inputs, outputs } = self;
        let by_logit = outputs.nonzero.iter().map(|at| (&layers.policy[at], outputs.logits.0[at]));
        let mut third = WeightedSum::of(by_logit).with_simd(simd);
        third.add_scaled(simd, &layers.value, outputs.value);
        let third = third.gated_by(&inputs.third.sums);

        let by_third = inputs.third.active.iter().map(|at| (&layers.residual[at], third.0[at]));
        let mut second = WeightedSum::of(by_third).with_simd(simd).gated_by(&inputs.second.sums);
        second.add_scaled(simd, &third, 1.0);

        let nonzero = inputs.second.active.union(inputs.third.active);
        let by_second = nonzero.iter().map(|at| (&layers.hidden[at], second.0[at]));
        let first = WeightedSum::of(by_second).with_simd(simd).gated_by(&inputs.first.sums);
        Gradient { inputs: inputs.clone(), first, second, third, outputs: outputs.clone() }
    }
}

/// Without the biases.
fn transposed<const INPUTS: usize, const SUMS: usize>(layer: &[Row<SUMS>]) -> [Row<INPUTS>; SUMS] {
    let mut columns = [Row::ZERO; SUMS];
    for (input, row) in layer[..INPUTS].iter().enumerate() {
        for (column, &weight) in columns.iter_mut().zip(&row.0) {
            column.0[input] = weight;
        }
    }
    columns
}
