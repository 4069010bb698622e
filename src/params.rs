//! The parameters that a user gives to an agent or an outside solver.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Named JSON values, as `--param NAME=VALUE` gives them.
///
/// ```
/// let params = rooklab::Params::from_iter([("rate", 0.1)]);
/// params.check_names(&["rate", "tries"])?;
/// assert_eq!(params.get::<f64>("rate")?, Some(0.1));
/// assert_eq!(params.get::<u32>("tries")?, None);
/// # Ok::<(), rooklab::ParamError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Params(BTreeMap<String, Value>);

impl Params {
    /// The value of the parameter `name`, if it was given.
    ///
    /// # Errors
    /// If the value is not a `T`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, ParamError> {
        let value = self.0.get(name).map(T::deserialize);
        value.transpose().map_err(|cause| ParamError::new(name, cause.to_string()))
    }

    /// Checks that no parameter was given besides the `known` ones.
    ///
    /// # Errors
    /// If one was. The message lists the known ones.
    pub fn check_names(&self, known: &[&str]) -> Result<(), ParamError> {
        let Some(name) = self.0.keys().find(|name| !known.contains(&name.as_str())) else {
            return Ok(());
        };
        let cause = match known {
            [] => "this algorithm takes no parameters; leave it out".to_owned(),
            _ => format!("there is no such parameter; choose from {}", known.iter().format(", ")),
        };
        Err(ParamError::new(name, cause))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The names and values, in alphabetical order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

/// Of two values with one name, the later counts.
impl<N: Into<String>, V: Into<Value>> FromIterator<(N, V)> for Params {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

/// A parameter that is unknown, or whose value cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("parameter '{name}': {cause}")]
pub struct ParamError {
    name: String,
    cause: String,
}

impl ParamError {
    /// An error for the parameter `name`, with a `cause` such as "expected a number from 0 to 1".
    pub fn new(name: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { name: name.into(), cause: cause.into() }
    }
}
