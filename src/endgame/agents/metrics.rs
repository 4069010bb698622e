//! The figures that an agent logs about its own learning.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::input::{printable, quoted};

const MOST_NAMES: usize = 100;
const LONGEST_NAME: usize = 100;

/// The mean of each name's values.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Metrics(BTreeMap<String, Mean>);

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Mean {
    /// Its bits, since JSON cannot hold the NaN of a learner that has diverged.
    sum: u64,
    count: u64,
}

impl Metrics {
    /// Adds so many values of `name`, which have this `sum`.
    pub(crate) fn add(&mut self, name: &str, sum: f64, count: u64) {
        // One name too many is kept, for `check` to find.
        if count > 0 && self.0.len() <= MOST_NAMES {
            let mean = self.0.entry(printable(name).into_owned()).or_default();
            mean.sum = (f64::from_bits(mean.sum) + sum).to_bits();
            mean.count = mean.count.saturating_add(count);
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        for (name, Mean { sum, count }) in other.0 {
            self.add(&name, f64::from_bits(sum), count);
        }
    }

    /// Says what the agent has done wrong, if it has gone past a limit.
    pub(crate) fn check(&self) -> Result<(), String> {
        if self.0.len() > MOST_NAMES {
            return Err(format!("has logged more than {MOST_NAMES} names in one epoch; log fewer"));
        }
        match self
            .0
            .keys()
            .find(|name| name.trim().is_empty() || name.chars().count() > LONGEST_NAME)
        {
            Some(name) => Err(format!(
                "has logged the name {}; give it 1 to {LONGEST_NAME} characters",
                quoted(name)
            )),
            None => Ok(()),
        }
    }

    /// In the order of their names.
    pub(crate) fn means(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|(name, mean)| (&**name, f64::from_bits(mean.sum) / mean.count as f64))
    }
}
