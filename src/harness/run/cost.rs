//! What a run's experience has cost, with all that it inherited.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::harness::numbers::grouped;

/// A number of positions or evaluations.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Cost {
    pub amount: u64,
    /// Whether an inherited part is missing, because format versions 1 and 2 did not record it.
    pub is_lower_bound: bool,
}

impl Cost {
    pub(crate) const fn plus(self, own: u64) -> Self {
        Self { amount: self.amount.saturating_add(own), ..self }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = if self.is_lower_bound { "at least " } else { "" };
        write!(f, "{bound}{}", grouped(self.amount))
    }
}

/// All the runs that a run descends from. Checkpoints hold this as it is.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Ancestry {
    /// The own cost of each, by a hash of all that decides its results. So a run that two sources
    /// descend from counts once, even if it was copied, or went on in between.
    costs: BTreeMap<u64, u64>,
    is_incomplete: bool,
}

impl Ancestry {
    /// That of a run whose checkpoint says only whether it had a source.
    pub(super) fn unrecorded(has_source: bool) -> Self {
        Self { is_incomplete: has_source, ..Self::default() }
    }

    /// Adds the run `id`, which has spent `cost` itself, and its own `ancestry`.
    pub(super) fn add(&mut self, id: u64, cost: u64, ancestry: &Self) {
        for (&id, &cost) in ancestry.costs.iter().chain([(&id, &cost)]) {
            let known = self.costs.entry(id).or_default();
            *known = cost.max(*known);
        }
        self.is_incomplete |= ancestry.is_incomplete;
    }

    /// Text that differs between different ancestries.
    pub(super) fn identity(&self) -> String {
        format!("{:?} {}", self.costs, self.is_incomplete)
    }

    pub(super) fn cost(&self) -> Cost {
        let amount = self.costs.values().copied().fold(0, u64::saturating_add);
        Cost { amount, is_lower_bound: self.is_incomplete }
    }
}
