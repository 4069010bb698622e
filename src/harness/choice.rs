//! Flags whose value is one of some names, without the domains depending on clap.

use std::ffi::OsStr;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command};
use strum::VariantNames;

use crate::input::is_plain_name;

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
