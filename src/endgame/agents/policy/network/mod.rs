//! The network of the policy strategy: a position's moves to mate, and a score for each of its moves.
//!
//! Sixteen n-tuple tables and seven distances add up to 128 units. Two layers of 32 follow, the
//! second of them residual, and then a value head and a policy head. Every unit is a `ReLU`.
#![expect(clippy::inline_always, reason = "only inlined code gets the chosen vector instructions")]

mod features;
mod optimiser;
mod passes;
#[cfg(test)]
mod tests;
mod vector;

use std::fmt;
use std::sync::LazyLock;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use self::features::{DISTANCES, Features, MOVE_OUTPUTS, TUPLES};
use self::vector::Row;
use crate::endgame::rules::{Position, Rules, Size};

pub(crate) use features::View;
pub(crate) use optimiser::{BATCH, RmsProp};
pub(crate) use passes::{Activations, Backpropagation, Gradient, OutputGradient, ScoredMove};

const WIDE: usize = 128;
const NARROW: usize = 32;
/// Training comes nowhere near this, and no sum of such weights overflows.
const LARGEST_WEIGHT: f32 = 1e4;

/// A row for each input. In a layer that has biases, they are the last row.
type Layer<const N: usize> = Vec<Row<N>>;

#[derive(Clone, PartialEq)]
pub(crate) struct Network {
    tables: [Layer<WIDE>; TUPLES],
    distances: Layer<WIDE>,
    hidden: Layer<NARROW>,
    residual: Layer<NARROW>,
    policy: Layer<MOVE_OUTPUTS>,
    value: Row<NARROW>,
}

impl Network {
    /// Uniform weights, in the hidden layers by He's rule.
    pub(crate) fn random(seed: u64) -> Self {
        fn layer<const N: usize>(rng: &mut Xoshiro256PlusPlus, rows: usize, most: f32) -> Layer<N> {
            let mut weight = |_| most * (2.0 * rng.random::<f32>() - 1.0);
            (0..rows).map(|_| Row(std::array::from_fn(&mut weight))).collect()
        }
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let he = |inputs: usize| (6.0 / inputs as f32).sqrt();
        let any = Position::all(Size::MIN).next().expect("every board has positions");
        let table_sizes = Features::table_sizes(&View::new(Rules::default(), any));
        Self {
            tables: table_sizes.map(|rows| layer(rng, rows, 0.1)),
            distances: layer(rng, DISTANCES, 0.1),
            hidden: layer(rng, WIDE + 1, he(WIDE)),
            residual: layer(rng, NARROW + 1, he(NARROW)),
            policy: layer(rng, NARROW + 1, 0.05),
            value: layer(rng, 1, 0.1)[0],
        }
    }

    /// The network that the policy strategy uses when it has no experience.
    pub(crate) fn untrained() -> &'static Self {
        static UNTRAINED: LazyLock<Network> = LazyLock::new(|| Network::random(0));
        &UNTRAINED
    }

    /// The network that has these [`Self::weights`], if there can be one.
    pub(crate) fn from_weights(weights: &[f32]) -> Option<Self> {
        let mut network = Self::untrained().clone();
        let mut rest = weights;
        for row in network.rows_mut() {
            row.copy_from_slice(rest.split_off(..row.len())?);
        }
        (network.is_sane() && rest.is_empty()).then_some(network)
    }

    /// Whether every weight is a number of a size that a sound training can reach.
    pub(crate) fn is_sane(&self) -> bool {
        // Without an early exit, the compiler checks a row in vectors.
        let is_sane =
            |row: &[f32]| row.iter().fold(true, |all, w| all & (w.abs() <= LARGEST_WEIGHT));
        self.rows().all(is_sane)
    }

    pub(crate) fn weights(&self) -> Vec<f32> {
        self.rows().collect::<Vec<_>>().concat()
    }

    pub(crate) fn weight_count(&self) -> usize {
        self.rows().map(<[f32]>::len).sum()
    }

    /// Moves each weight by `share` of the way to that of `other`.
    pub(crate) fn blend(&mut self, other: &Self, share: f32) {
        for (row, other) in self.rows_mut().zip(other.rows()) {
            for (weight, &other) in row.iter_mut().zip(other) {
                *weight += share * (other - *weight);
            }
        }
    }

    /// Multiplies the weights of the n-tuple tables, which are nearly all that there are.
    pub(crate) fn scale_tables(&mut self, factor: f32) {
        for weight in self.tables.iter_mut().flatten().flat_map(|row| &mut row.0) {
            *weight *= factor;
        }
    }

    fn rows(&self) -> impl Iterator<Item = &[f32]> {
        let wide = self.tables.iter().flatten().chain(&self.distances).map(|row| &row.0[..]);
        let narrow = self.hidden.iter().chain(&self.residual).chain([&self.value]);
        wide.chain(narrow.map(|row| &row.0[..])).chain(self.policy.iter().map(|row| &row.0[..]))
    }

    fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let wide = self.tables.iter_mut().flatten().chain(&mut self.distances);
        let narrow = self.hidden.iter_mut().chain(&mut self.residual).chain([&mut self.value]);
        let policy = self.policy.iter_mut().map(|row| &mut row.0[..]);
        wide.map(|row| &mut row.0[..]).chain(narrow.map(|row| &mut row.0[..])).chain(policy)
    }
}

/// A list of its weights. This is a format, and so is what each of them means.
impl Serialize for Network {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.weights().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let network = Self::from_weights(&Vec::deserialize(deserializer)?);
        network.ok_or_else(|| de::Error::custom("its network holds an impossible weight"))
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("weights", &self.weight_count()).finish_non_exhaustive()
    }
}
