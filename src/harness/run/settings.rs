//! A run's settings as a table, whose keys are the flags that give them.

use clap::Args;
use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::Params;

/// The key of an outside solver's command.
pub(crate) const SOLVER: &str = "solver";
/// The parameter `rate` is the setting `params.rate`. Its value is the text after `--param rate=`,
/// because TOML lacks some of JSON's values.
pub(crate) const PARAM_PREFIX: &str = "params.";

/// A setting as the words that give it on the command line, not yet quoted.
pub(crate) fn flag_words(key: &str, value: &toml::Value) -> Vec<String> {
    match key.strip_prefix(PARAM_PREFIX) {
        Some(name) => vec!["--param".to_owned(), format!("{name}={}", flag_value(value))],
        None if value.as_bool() == Some(true) => vec![format!("--{key}")],
        None => vec![format!("--{key}"), flag_value(value)],
    }
}

/// The settings that a struct of overrides gives, by their keys.
pub(crate) fn settings_table(overrides: &impl Serialize) -> toml::Table {
    toml::Table::try_from(overrides).expect("overrides are structs of plain values")
}

/// A setting as it is typed after its flag.
pub(crate) fn flag_value(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(values) => values.iter().map(flag_value).join(","),
        toml::Value::Table(table) => {
            table.iter().map(|(key, value)| format!("{key}:{}", flag_value(value))).join(",")
        }
        other => other.to_string(),
    }
}

/// A part of a puzzle's overrides, with `#[command(flatten)]` and `#[serde(flatten)]`.
#[derive(Debug, Clone, Default, Args)]
pub(crate) struct ParamFlags {
    /// A parameter of the agent or solver, such as rate=0.1; the value is JSON or text; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    param: Vec<(String, Value)>,
}

impl ParamFlags {
    /// The parameters of `base`, with those that are given added or replaced.
    pub(crate) fn over(&self, base: &Params) -> Params {
        Self::from(base).param.into_iter().chain(self.param.iter().cloned()).collect()
    }
}

impl From<&Params> for ParamFlags {
    fn from(params: &Params) -> Self {
        Self { param: params.iter().map(|(name, value)| (name.into(), value.clone())).collect() }
    }
}

impl Serialize for ParamFlags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let setting = |(name, value)| (format!("{PARAM_PREFIX}{name}"), param_text(value));
        serializer.collect_map(self.over(&Params::default()).iter().map(setting))
    }
}

impl<'de> Deserialize<'de> for ParamFlags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let settings = toml::Table::deserialize(deserializer)?;
        let param = settings.iter().filter_map(|(key, text)| {
            Some((key.strip_prefix(PARAM_PREFIX)?.to_owned(), param_value(text.as_str()?)))
        });
        Ok(Self { param: param.collect() })
    }
}

fn assignment(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as rate=0.1")?;
    Ok((param_name(name)?.to_owned(), param_value(value)))
}

/// `text` as the name of a parameter.
pub(crate) fn param_name(text: &str) -> Result<&str, &'static str> {
    let is_plain = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let name = Some(text.trim()).filter(|name| !name.is_empty()).filter(is_plain);
    name.ok_or("a parameter's name is made of letters, digits, _ and -")
}

fn param_value(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

/// The text that gives `value`. A string has quotes only where it would otherwise be read as JSON.
pub(crate) fn param_text(value: &Value) -> String {
    match value {
        Value::String(text) if param_value(text) == *value => text.clone(),
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn stored_and_restored(params: &Params) -> Params {
        let stored = toml::to_string(&ParamFlags::from(params)).unwrap();
        toml::from_str::<ParamFlags>(&stored).unwrap().over(&Params::default())
    }

    #[test]
    fn a_value_is_json_if_it_parses_and_otherwise_text() {
        for (text, value) in [
            ("0.1", json!(0.1)),
            ("18446744073709551615", json!(u64::MAX)),
            ("null", json!(null)),
            ("[1, {\"a\": true}]", json!([1, {"a": true}])),
            ("\"1\"", json!("1")),
            ("a=b c", json!("a=b c")),
            ("", json!("")),
        ] {
            let given = Params::from_iter([assignment(&format!("x={text}")).unwrap()]);
            assert_eq!(given, Params::from_iter([("x", value)]));
            assert_eq!(stored_and_restored(&given), given);
        }
        assert!(["x", "=1", "a.b=1"].iter().all(|text| assignment(text).is_err()));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn numbers_and_text_are_stored_exactly(number: f64, text: String) {
            let params = Params::from_iter([("a", json!(number)), ("b", json!(text))]);
            prop_assert_eq!(stored_and_restored(&params), params);
        }
    }
}
