//! Settings are declared once, as a struct that derives clap and serde. Everywhere else they are a
//! TOML table whose keys are the flags, and defaults, a stored run and what a user gives are such
//! tables laid over each other.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use strum::VariantNames;
use toml::Table;

use crate::Params;
use crate::input::{is_plain_name, is_python};

/// The key of an outside solver's command.
pub(crate) const SOLVER: &str = "solver";
/// The parameter `rate` is the setting `params.rate`. Its value is the text after `--param rate=`,
/// because TOML lacks some of JSON's values.
pub(crate) const PARAM_PREFIX: &str = "params.";

/// The flag that gives a parameter.
pub(crate) const PARAM: &str = "param";

/// A struct of settings. Each field is a flag, with its default.
pub(crate) trait Declared: Args + Serialize + DeserializeOwned {
    /// The defaults, with each of the `layers` laid over them in turn.
    fn layered(layers: &[&Table]) -> Result<Self, String> {
        let mut table = Self::defaults().to_table();
        for &layer in layers {
            table.extend(layer.clone());
        }
        table.try_into().map_err(|error| error.message().to_owned())
    }

    fn defaults() -> Self {
        let nothing = Self::flags().try_get_matches_from([""; 0]);
        nothing.and_then(|it| Self::from_arg_matches(&it)).expect("every setting has a default")
    }

    fn to_table(&self) -> Table {
        Table::try_from(self).expect("settings are plain values")
    }

    fn flags() -> Command {
        Self::augment_args(Command::new("").no_binary_name(true).disable_help_flag(true))
    }

    /// The first key of `table` that is none of its settings.
    fn unknown_key(table: &Table) -> Option<&String> {
        let flags = Self::flags();
        let is_flag = |key| flags.get_arguments().any(|flag| flag.get_long() == Some(key));
        table.keys().find(|key| !key.starts_with(PARAM_PREFIX) && !is_flag(key.as_str()))
    }
}

impl<S: Args + Serialize + DeserializeOwned> Declared for S {}

/// The flags of `S` in a command. It holds just those that were typed.
pub(crate) struct Given<S> {
    pub table: Table,
    settings: PhantomData<S>,
}

impl<S: Declared> FromArgMatches for Given<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut table = S::from_arg_matches(matches)?.to_table();
        table.retain(|key, _| {
            let id = if key.starts_with(PARAM_PREFIX) { PARAM } else { &key.replace('-', "_") };
            matches.value_source(id) == Some(ValueSource::CommandLine)
        });
        Ok(Self { table, settings: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.table.extend(Self::from_arg_matches(matches)?.table);
        Ok(())
    }
}

impl<S: Declared> Args for Given<S> {
    fn augment_args(command: Command) -> Command {
        S::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        S::augment_args_for_update(command)
    }
}

/// The key of a setting that has no effect beside the others, and a reason such as "only beam search
/// has a width". It is no part of a run, and a user who gives it is warned.
pub(crate) type Unused = (&'static str, &'static str);

/// A warning for each of the `unused` settings that is `given`.
pub(crate) fn warnings(unused: &[Unused], given: &Table) -> Vec<String> {
    let unused = unused.iter().filter(|(key, _)| given.contains_key(*key));
    unused.map(|(key, reason)| format!("--{key} has no effect here: {reason}")).collect()
}

/// Whether a setting names files of Python to import.
pub(crate) fn imports(key: &str, value: &toml::Value) -> bool {
    key != SOLVER && !key.starts_with(PARAM_PREFIX) && flag_value(value).contains(".py:")
}

/// Those of `settings` that name a user's code, each with its value as it is typed. People open each
/// other's runs, so these take effect only if they are given, and not just stored.
pub(crate) fn naming_code(settings: &Table) -> impl Iterator<Item = (&str, String)> {
    let code = settings.iter().filter(|&(key, value)| key == SOLVER || imports(key, value));
    code.map(|(key, value)| (key.as_str(), flag_value(value)))
}

/// A setting as the words that give it on the command line, not yet quoted.
pub(crate) fn flag_words(key: &str, value: &toml::Value) -> Vec<String> {
    match key.strip_prefix(PARAM_PREFIX) {
        Some(name) => vec!["--param".to_owned(), format!("{name}={}", flag_value(value))],
        None if value.as_bool() == Some(true) => vec![format!("--{key}")],
        None if value.as_bool() == Some(false) => Vec::new(),
        None => vec![format!("--{key}"), flag_value(value)],
    }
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

/// A part of a puzzle's settings, with `#[command(flatten)]` and `#[serde(flatten)]`.
#[derive(Debug, Clone, Default, Args)]
pub(crate) struct ParamFlags {
    /// A parameter of the agent or solver, such as rate=0.1; the value is JSON or text; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    param: Vec<(String, Value)>,
}

impl ParamFlags {
    pub(crate) fn to_params(&self) -> Params {
        self.param.iter().cloned().collect()
    }
}

impl Serialize for ParamFlags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let setting = |(name, value)| (format!("{PARAM_PREFIX}{name}"), param_text(value));
        serializer.collect_map(self.to_params().iter().map(setting))
    }
}

impl<'de> Deserialize<'de> for ParamFlags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let settings = Table::deserialize(deserializer)?;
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

/// Accepts whatever `T` parses, and lists its names in help, errors and completions.
pub(crate) fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: FromStr + VariantNames + PartialEq + Clone + Send + Sync + 'static,
{
    let alias = |text: &str| {
        let value = Some(text.parse::<T>().ok()?);
        T::VARIANTS.iter().copied().find(|name| name.parse().ok() == value)
    };
    let names = Names { names: T::VARIANTS.to_vec(), alias };
    names.map(|name| name.parse().ok().expect("a variant parses from its name"))
}

/// Accepts one of some names, in any case.
#[derive(Clone)]
pub(crate) struct Names {
    pub names: Vec<&'static str>,
    /// The name that another spelling stands for.
    pub alias: fn(&str) -> Option<&'static str>,
}

impl Names {
    pub(crate) fn find(&self, text: &str) -> Option<&'static str> {
        let listed = self.names.iter().find(|name| name.eq_ignore_ascii_case(text));
        listed.copied().or_else(|| (self.alias)(text))
    }
}

/// Accepts one of the [`Names`] of some components, or that of one in Python.
#[derive(Clone)]
pub(crate) struct Components(pub Names);

impl TypedValueParser for Components {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let whole = |name: String| {
            let remedy =
                "expected FILE.py:NAME, with the name of a class or a function in the file";
            if is_python(&name) { Ok(name) } else { Err(remedy) }
        };
        match value.to_str() {
            Some(text) if is_python(text) || text.contains(".py") => {
                StringValueParser::new().try_map(whole).parse_ref(command, arg, value)
            }
            _ => self.0.parse_ref(command, arg, value),
        }
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}

impl TypedValueParser for Names {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let found = value.to_str().and_then(|text| self.find(text));
        let name = found.map_or(value, OsStr::new);
        // For any other text, clap's own error lists the names and suggests the nearest.
        PossibleValuesParser::new(&self.names).parse_ref(command, arg, name)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.names.iter().map(PossibleValue::new)))
    }
}

/// Panics unless `name` suits a component that a user adds.
pub(crate) fn check_name(name: &str, taken: &Names) {
    assert!(
        is_plain_name(name),
        "{name:?} cannot name a component; use small letters, digits and hyphens, as in \"ida-star\""
    );
    assert!(taken.find(name).is_none(), "the name {name:?} is taken; give the component another");
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn stored_and_restored(params: &Params) -> Params {
        let param = params.iter().map(|(name, value)| (name.to_owned(), value.clone())).collect();
        let stored = toml::to_string(&ParamFlags { param }).unwrap();
        toml::from_str::<ParamFlags>(&stored).unwrap().to_params()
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
