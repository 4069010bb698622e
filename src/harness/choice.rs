//! Flags whose value is one of an enum's names, without the domains depending on clap.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command};
use strum::VariantNames;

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
        value.to_str().and_then(|name| name.parse().ok()).ok_or_else(|| {
            let refusal =
                PossibleValuesParser::new(T::VARIANTS).parse_ref(command, arg, value).err();
            refusal.unwrap_or_else(|| clap::Error::new(ErrorKind::InvalidValue))
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(T::VARIANTS.iter().map(PossibleValue::new)))
    }
}
