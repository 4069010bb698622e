//! Settings and evolutions as serde stores them: one module for each version of the format.
//!
//! A later version keeps the fields of version 1 and adds one; `frame` has the fields, and tells
//! whether that one follows. A released module never changes. What is loaded is checked, or
//! computed afresh.

mod board;
mod frame;
mod v1;
mod v2;

use rand::RngExt;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::teams::optimisers::State;
use crate::teams::{Evolution, Settings};

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        frame::Settings::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        frame::read::<frame::Settings, _>(deserializer)?.try_into().map_err(D::Error::custom)
    }
}

impl Serialize for Evolution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        frame::State::from(&self.state).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Evolution {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored: frame::State = frame::read(deserializer)?;
        let state = State::try_from(stored).map_err(D::Error::custom)?;
        state.check().map_err(D::Error::custom)?;
        // No seed gives a generator of all zeros. It would stay so, and hang an annealing.
        if state.random.clone().random::<u128>() == 0 {
            return Err(D::Error::custom("the random generator is stuck at zero"));
        }
        Ok(Self { state, has_operators: true })
    }
}

#[cfg(test)]
mod tests;
