//! The operators' shares, as a user sets them.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use strum::VariantNames;

use super::Operator;
use crate::input::quoted;
use crate::teams::Error;

/// Weights for some operators, in place of their [own](Operator::weight).
///
/// It is written `delete=2,place=0.5`. An operator's share is its weight over the sum of all.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Weights(pub(crate) BTreeMap<Operator, f64>);

// No weight is NaN.
impl Eq for Weights {}

impl Weights {
    /// The greatest weight.
    pub const MOST: f64 = 1e6;

    /// The given weights.
    ///
    /// # Errors
    ///
    /// If an operator comes twice, or a weight is not from 0 to [`Weights::MOST`].
    pub fn new(weights: impl IntoIterator<Item = (Operator, f64)>) -> Result<Self, Error> {
        let mut checked = BTreeMap::new();
        for (operator, weight) in weights {
            if !(0.0..=Self::MOST).contains(&weight) {
                return Err(Error::Weight(format!(
                    "{operator} has the weight {weight}; expected a number from 0 to {}",
                    Self::MOST
                )));
            }
            if checked.insert(operator, weight.abs()).is_some() {
                return Err(Error::Weight(format!("{operator} has two weights; keep one")));
            }
        }
        Ok(Self(checked))
    }

    /// The weight given for `operator`, or else its own.
    #[must_use]
    pub fn of(&self, operator: Operator) -> f64 {
        self.0.get(&operator).copied().unwrap_or(operator.weight())
    }

    /// Drops the weights of the operators that are not `kept`.
    pub(crate) fn retain(&mut self, kept: impl Fn(Operator) -> bool) {
        self.0.retain(|&operator, _| kept(operator));
    }

    /// Whether no weight is given.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.iter().map(|(operator, weight)| format!("{operator}={weight}"));
        pairs.format(",").fmt(f)
    }
}

impl FromStr for Weights {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let pair = |pair: &str| {
            let spelt = pair
                .split_once(['=', ':'])
                .and_then(|(name, weight)| Some((name.trim(), weight.trim().parse().ok()?)));
            let (name, weight) = spelt.ok_or_else(|| {
                format!("{} is not a weight; write them as delete=2,place=0.5", quoted(pair))
            })?;
            let unknown = |_| {
                format!(
                    "{} is not an operator; they are {}",
                    quoted(name),
                    Operator::VARIANTS.join(", ")
                )
            };
            Ok((name.parse().map_err(unknown)?, weight))
        };
        let pairs = text.split(',').filter(|pair| !pair.trim().is_empty()).map(pair);
        Self::new(pairs.collect::<Result<Vec<_>, String>>().map_err(Error::Weight)?)
    }
}
