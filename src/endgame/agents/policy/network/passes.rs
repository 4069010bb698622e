//! The forward pass, from a position to its value and the scores of its moves, and backpropagation,
//! from the derivatives of a loss by those outputs to the derivatives by every layer's sums.

use std::convert::Infallible;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use pulp::{Arch, Simd, WithSimd};

use super::features::{self, DISTANCES, Features, MOVE_OUTPUTS, TUPLES, View};
use super::vector::{Indices, Row, WeightedSum};
use super::{NARROW, Network, WIDE};
use crate::endgame::rules::{MOST_MOVES, Move};

/// The value of every position before training, more or less.
const VALUE_OFFSET: f32 = 3.0;

/// One pass of the network over a position.
#[derive(Clone)]
pub(crate) struct Activations {
    /// The white moves to mate, as the value head has them.
    pub value: f32,
    pub view: View,
    pub(super) features: Features,
    pub(super) first: Units<WIDE>,
    pub(super) second: Units<NARROW>,
    pub(super) third: Units<NARROW>,
}

/// A layer's sums before the `ReLU`, and which of them pass it.
#[derive(Clone)]
pub(super) struct Units<const N: usize> {
    pub sums: Row<N>,
    pub active: Indices,
}

/// A legal move with what the policy head thinks of it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ScoredMove {
    pub white: Move,
    /// A logit: higher is better, and only differences matter.
    pub score: f32,
    outputs: [u8; 4],
}

impl ScoredMove {
    /// Equal for moves that are much alike.
    #[inline]
    pub(crate) fn kind(&self) -> u8 {
        features::move_kind(self.outputs)
    }
}

impl Activations {
    /// The value as an estimate: at least one move.
    #[inline]
    pub(crate) fn moves_to_mate(&self) -> f32 {
        self.value.max(1.0)
    }
}

impl Network {
    #[inline]
    pub(crate) fn forward(&self, arch: Arch, view: &View) -> Activations {
        arch.dispatch(Forward { network: self, view })
    }

    /// Every legal move of the position, none of which is applied.
    #[inline]
    pub(crate) fn score_moves(
        &self,
        arch: Arch,
        Activations { view, third, .. }: &Activations,
    ) -> ArrayVec<ScoredMove, MOST_MOVES> {
        let Row(logits) = arch.dispatch(third.feeding(&self.policy));
        let mut moves = ArrayVec::new();
        let ControlFlow::Continue(()) = view.image.visit_moves(
            #[inline(always)]
            |white| {
                let outputs = features::move_outputs(view, white);
                let logit = |part: usize| logits[usize::from(outputs[part])];
                let score = (logit(0) + logit(1)) + (logit(2) + logit(3));
                moves.push(ScoredMove { white: view.real(white), score, outputs });
                ControlFlow::<Infallible>::Continue(())
            },
        );
        moves
    }
}

impl<const N: usize> Units<N> {
    #[inline(always)]
    fn new(sums: Row<N>) -> Self {
        Self { active: sums.positive(), sums }
    }

    /// The sums of the `layer` that these units feed.
    #[inline(always)]
    fn feeding<const M: usize>(&self, layer: &[Row<M>]) -> impl WithSimd<Output = Row<M>> {
        let layer = &layer[..=N];
        // The remainder changes nothing, but saves a check of the bounds.
        let terms = self.active.iter().map(|unit| (&layer[unit % N], self.sums.0[unit % N]));
        WeightedSum { start: &layer[N], terms }
    }
}

struct Forward<'a> {
    network: &'a Network,
    view: &'a View,
}

impl WithSimd for Forward<'_> {
    type Output = Activations;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Activations {
        let Self { network, view } = self;
        let features = Features::of(view);
        let mut terms = [(&Row::ZERO, 1.0); TUPLES + DISTANCES];
        for (tuple, table) in network.tables.iter().enumerate() {
            terms[tuple].0 = &table[usize::from(features.rows[tuple])];
        }
        for (at, &distance) in features.distances.iter().enumerate() {
            terms[TUPLES + at] = (&network.distances[at], distance);
        }
        let first = Units::new(WeightedSum::of(terms.iter().copied()).with_simd(simd));
        let second = Units::new(first.feeding(&network.hidden).with_simd(simd));
        let mut sums = second.feeding(&network.residual).with_simd(simd);
        sums.add_scaled(simd, &second.sums, 1.0);
        let third = Units::new(sums.gated_by(&sums));
        let value = VALUE_OFFSET + third.sums.dot(simd, &network.value);
        Activations { value, view: *view, features, first, second, third }
    }
}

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
