//! Flags whose value is one of some names, without the domains depending on clap.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command};
use strum::VariantNames;

use crate::input::is_plain_name;

/// Accepts whatever `T` parses, and lists its names in help, errors and completions.
#[derive(Clone)]
pub(crate) struct Choice<T>(PhantomData<T>);

pub(crate) const fn choice<T>() -> Choice<T> {
    Choice(PhantomData)
}

impl<T: FromStr + VariantNames + Clone + Send + Sync + 'static> TypedValueParser for Choice<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        let parsed = value.to_str().and_then(|name| name.parse().ok());
        parsed.ok_or_else(|| refusal(T::VARIANTS, command, arg, value))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(T::VARIANTS.iter().map(PossibleValue::new)))
    }
}

/// As [`Choice`], for names that are known only once the program runs.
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

impl TypedValueParser for Names {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let found = value.to_str().and_then(|text| self.find(text));
        found.map(str::to_owned).ok_or_else(|| refusal(&self.names, command, arg, value))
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

/// clap's own error, which lists `names` and suggests the nearest.
fn refusal(
    names: &[&'static str],
    command: &Command,
    arg: Option<&Arg>,
    value: &OsStr,
) -> clap::Error {
    let refusal = PossibleValuesParser::new(names).parse_ref(command, arg, value).err();
    refusal.unwrap_or_else(|| clap::Error::new(ErrorKind::InvalidValue))
}
