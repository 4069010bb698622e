//! `RMSProp` with one mean square for each row of weights, on the rows that a batch has used.
//!
//! Each layer sums its gradients in the order of the samples, so any thread can update it.

use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::features::DISTANCES;
use super::passes::Units;
use super::vector::{Indices, Row, WeightedSum};
use super::{Gradient, Network, WIDE};

/// The most samples in one update.
pub(crate) const BATCH: usize = Indices::LIMIT;
/// The share of a new square in the running mean.
const FORGETTING: f32 = 0.01;
const EPSILON: f32 = 1e-8;
/// A row of a table is used seldom, and must learn the more when it is.
pub(super) const FIRST_LAYER_BOOST: f32 = 8.0;

/// The mean square of each row's gradient, in the order of the network's rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct RmsProp(pub(super) Vec<f32>);

impl RmsProp {
    pub(crate) fn new(network: &Network) -> Self {
        Self(vec![0.0; network.rows().count()])
    }

    /// Whether stored state can go on with `network`.
    pub(crate) fn fits(&self, network: &Network) -> bool {
        self.0.len() == network.rows().count()
            && self.0.iter().all(|square| square.is_finite() && *square >= 0.0)
    }

    /// One step of descent on the sum of the gradients in `batch`.
    pub(crate) fn update(
        &mut self,
        arch: Arch,
        network: &mut Network,
        batch: &[&Gradient],
        rate: f32,
    ) {
        let mut rest = &mut self.0[..];
        let mut step = |rows: usize, rate| {
            let mean_squares = rest.split_off_mut(..rows).expect("a mean square for each row");
            Step { arch, rate, mean_squares }
        };
        let Network { tables, distances, hidden, residual, policy, value } = network;
        let first_rate = FIRST_LAYER_BOOST * rate;
        let mut tables = tables.each_mut().map(|table| (step(table.len(), first_rate), table));
        let mut distances = (step(DISTANCES, first_rate), distances);
        let mut hidden = (step(hidden.len(), rate), hidden);
        let mut residual = (step(residual.len(), rate), residual);
        let mut value = (step(1, rate), value);
        let mut policy = (step(policy.len(), rate), policy);

        let update_tables = || {
            tables.par_iter_mut().enumerate().for_each(|(tuple, (step, table))| {
                step.table(table, tuple, batch);
            });
        };
        let update_the_rest = || {
            for (at, row) in distances.1.iter_mut().enumerate() {
                let terms = batch.iter().map(|g| (&g.first, g.inputs.features.distances[at]));
                distances.0.row(row, at, terms);
            }
            hidden.0.dense(hidden.1, batch, |g| (&g.inputs.first, &g.second));
            residual.0.dense(residual.1, batch, |g| (&g.inputs.second, &g.third));
            policy.0.dense(policy.1, batch, |g| (&g.inputs.third, &g.outputs.logits));
            value.0.row(value.1, 0, batch.iter().map(|g| (&g.inputs.third.sums, g.outputs.value)));
        };
        rayon::join(update_the_rest, update_tables);
    }
}

/// The update of one layer.
struct Step<'a> {
    arch: Arch,
    rate: f32,
    mean_squares: &'a mut [f32],
}

impl Step<'_> {
    fn table(&mut self, table: &mut [Row<WIDE>], tuple: usize, batch: &[&Gradient]) {
        let row_of = |gradient: &Gradient| usize::from(gradient.inputs.features.rows[tuple]);
        let mut users = vec![Indices::default(); table.len()];
        for (sample, gradient) in batch.iter().enumerate() {
            users[row_of(gradient)].insert(sample);
        }
        for at in batch.iter().map(|gradient| row_of(gradient)) {
            let users = std::mem::take(&mut users[at]);
            if !users.is_empty() {
                self.row(
                    &mut table[at],
                    at,
                    users.iter().map(|sample| (&batch[sample].first, 1.0)),
                );
            }
        }
    }

    /// `factors` gives a sample's inputs to the layer, and the derivatives by the layer's sums.
    fn dense<const INPUTS: usize, const N: usize>(
        &mut self,
        layer: &mut [Row<N>],
        batch: &[&Gradient],
        factors: impl Fn(&Gradient) -> (&Units<INPUTS>, &Row<N>),
    ) {
        let mut users = [Indices::default(); INPUTS];
        for (sample, gradient) in batch.iter().enumerate() {
            factors(gradient).0.active.iter().for_each(|unit| users[unit].insert(sample));
        }
        for (unit, users) in users.into_iter().enumerate().filter(|(_, users)| !users.is_empty()) {
            let term = |sample: usize| {
                let (inputs, derivatives) = factors(batch[sample]);
                (derivatives, inputs.sums.0[unit])
            };
            self.row(&mut layer[unit], unit, users.iter().map(term));
        }
        self.row(&mut layer[INPUTS], INPUTS, batch.iter().map(|g| (factors(g).1, 1.0)));
    }

    /// Updates the row number `at`, whose gradient is the sum of `terms`.
    #[inline]
    fn row<'g, const N: usize>(
        &mut self,
        row: &mut Row<N>,
        at: usize,
        terms: impl Iterator<Item = (&'g Row<N>, f32)> + Clone,
    ) {
        let (mean_square, rate) = (&mut self.mean_squares[at], self.rate);
        self.arch.dispatch(Descent { row, mean_square, rate, terms });
    }
}

struct Descent<'a, const N: usize, I> {
    row: &'a mut Row<N>,
    mean_square: &'a mut f32,
    rate: f32,
    terms: I,
}

impl<'g, const N: usize, I> WithSimd for Descent<'_, N, I>
where
    I: Iterator<Item = (&'g Row<N>, f32)> + Clone,
{
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let gradient = WeightedSum::of(self.terms).with_simd(simd);
        let square = gradient.dot(simd, &gradient) / N as f32 + EPSILON;
        *self.mean_square += FORGETTING * (square - *self.mean_square);
        self.row.add_scaled(simd, &gradient, -self.rate / self.mean_square.sqrt());
    }
}
