//! An experiment's settings, read by the parsers of the flags that they stand for.

use std::error::Error as _;
use std::num::{ParseFloatError, ParseIntError};

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, Args, Command};
use itertools::Itertools;
use toml::Value;

use super::Setting;
use super::setting::Plain;
use super::typography::keyword;
use crate::harness::Puzzle;
use crate::harness::run::flag_value;
use crate::harness::solver::SolverFlags;
use crate::input::Fault;

/// The flags of one struct of overrides.
pub(super) struct Flags(Command);

impl Flags {
    pub(super) fn of<O: Args>(puzzle: &dyn Puzzle) -> Self {
        let flags = O::augment_args(Command::new("").no_binary_name(true).disable_help_flag(true));
        Self(SolverFlags::augment_args(flags).mut_args(|flag| puzzle.complete(flag)))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.get_arguments().filter_map(Arg::get_long)
    }

    /// The overrides that `settings` give. Those that are no flags are passed over.
    pub(super) fn parse<O: Args>(&self, settings: &[Setting]) -> Result<O, Fault> {
        let mut words = Vec::new();
        for setting in settings {
            words.extend(self.word(setting)?);
        }
        let matches = self.0.clone().try_get_matches_from(words);
        let overrides = matches.and_then(|matches| O::from_arg_matches(&matches));
        overrides.map_err(|error| Fault::in_file(summary(&error)))
    }

    /// The setting as it would be typed, once its flag has accepted it.
    pub(super) fn word(&self, setting: &Setting) -> Result<Option<String>, Fault> {
        let Setting { key, value, .. } = setting;
        let Some(flag) = self.0.get_arguments().find(|flag| flag.get_long() == Some(key)) else {
            return Ok(None);
        };
        if !flag.get_action().takes_values() {
            return Ok(setting.parse::<bool>()?.then(|| format!("--{key}")));
        }
        let text = match value {
            Value::Array(_) if flag.get_value_delimiter().is_none() => {
                return Err(setting.unexpected("one value"));
            }
            Value::Table(parts) => {
                parts.iter().map(|(key, value)| format!("{key}={}", flag_value(value))).join(",")
            }
            _ => flag_value(value),
        };
        let names = flag.get_possible_values();
        let text = if names.is_empty() { text } else { keyword(&text) };
        let word = format!("--{key}={text}");
        // How settings go together is checked later, cell by cell.
        let error = self.0.clone().try_get_matches_from([&word]).err();
        let Some(error) = error.filter(|error| error.kind() != ErrorKind::MissingRequiredArgument)
        else {
            return Ok(Some(word));
        };
        Err(match error.source() {
            Some(cause) if cause.is::<ParseFloatError>() => setting.unexpected(f64::DESCRIPTION),
            Some(cause) if cause.is::<ParseIntError>() => setting.unexpected(u64::DESCRIPTION),
            Some(cause) => setting.fault(cause),
            None if names.is_empty() => setting.fault(summary(&error)),
            None => {
                let found = error.get(ContextKind::InvalidValue);
                let found = found.map_or(text, ToString::to_string);
                let names = names.iter().map(|name| format!("`{}`", name.get_name())).join(", ");
                setting.fault(format!("found `{found}`, expected one of {names}"))
            }
        })
    }
}

/// What is wrong, without the advice on using a command line.
fn summary(error: &clap::Error) -> String {
    let text = error.to_string();
    text.lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
}
