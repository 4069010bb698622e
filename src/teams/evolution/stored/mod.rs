//! Settings and evolutions as serde stores them: one module for each version of the format.
//!
//! A released module never changes. What is loaded is checked, or computed afresh.

mod v1;

use rand::RngExt;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::state::State;
use super::{Evolution, Settings};

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        v1::Settings::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        v1::Settings::deserialize(deserializer).map(Self::from)
    }
}

impl Serialize for Evolution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        v1::State::from(self.state.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Evolution {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = State::from(v1::State::deserialize(deserializer)?);
        state.check().map_err(D::Error::custom)?;
        // No seed gives a generator of all zeros. It would stay so, and hang an annealing.
        if state.random.clone().random::<u128>() == 0 {
            return Err(D::Error::custom("the random generator is stuck at zero"));
        }
        Ok(Self { state })
    }
}

#[cfg(test)]
mod tests;
