//! One `key = value` of an experiment file, and what can be wrong with it.

use std::fmt::Display;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Value;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::typography::keyword;
use crate::input::{Fault, quoted, suggestion};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Setting {
    pub key: String,
    pub value: Value,
    pub line: usize,
}

impl Setting {
    pub(crate) fn fault(&self, cause: impl Display) -> Fault {
        Fault::at(self.line, format!("{}: {cause}", self.key))
    }

    pub(crate) fn parse<T: Plain>(&self) -> Result<T, Fault> {
        self.value.clone().try_into().map_err(|_| self.unexpected(T::DESCRIPTION))
    }

    /// Says that the value is not what is `expected`.
    pub(super) fn unexpected(&self, expected: &str) -> Fault {
        let found = match &self.value {
            Value::String(text) => format!("found string {text:?}"),
            Value::Array(_) => "a list of values to try belongs in [grid]; found a list".to_owned(),
            other => format!("found {} `{other}`", other.type_str()),
        };
        self.fault(format!("{found}, expected {expected}"))
    }

    /// The settings inside an inline table.
    pub(crate) fn inner(&self) -> Option<SettingTable> {
        let setting = |(key, value): (&String, &Value)| Self {
            key: keyword(key),
            value: value.clone(),
            line: self.line,
        };
        Some(SettingTable(self.value.as_table()?.iter().map(setting).collect()))
    }

    pub(crate) fn check_known(&self, known: &[&str]) -> Result<(), Fault> {
        if known.contains(&self.key.as_str()) {
            return Ok(());
        }
        let remedy = match suggestion(&self.key, known.iter().copied()) {
            Some(near) => format!("did you mean '{near}'?"),
            None => format!("the keys here are {}", known.join(", ")),
        };
        Err(Fault::at(self.line, format!("unknown key {}; {remedy}", quoted(&self.key))))
    }
}

/// A kind of value that can be described to people who know nothing of Rust's types.
pub(crate) trait Plain: DeserializeOwned {
    const DESCRIPTION: &str = "a whole number, not negative or huge";
}

impl Plain for u8 {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for usize {}

impl Plain for f64 {
    const DESCRIPTION: &str = "a number";
}

impl Plain for bool {
    const DESCRIPTION: &str = "true or false";
}

impl Plain for String {
    const DESCRIPTION: &str = "a string";
}

/// Settings with distinct keys, in the order of the file.
#[derive(Debug, Clone, Default)]
pub(crate) struct SettingTable(pub Vec<Setting>);

impl SettingTable {
    /// The entries of `table`, whose spans lie in `text`.
    pub(super) fn read(table: &DeTable, text: &str) -> Result<Self, Fault> {
        let mut settings = Self::default();
        for (key, value) in table {
            let line = line_at(text, key.span().start);
            let value = Value::deserialize(ValueDeserializer::from(value.clone()));
            let value = value.map_err(|error| Fault::at(line, error.message()))?;
            let setting = Setting { key: keyword(key.get_ref()), value, line };
            if let Some(first) = settings.get(&setting.key) {
                return Err(setting.fault(format!("it is also set on line {}", first.line)));
            }
            settings.0.push(setting);
        }
        Ok(settings)
    }

    /// As [`Self::read`], for the value of `heading`, which must be a table.
    pub(super) fn read_section(
        heading: &Setting,
        value: &DeValue,
        text: &str,
    ) -> Result<Self, Fault> {
        Self::read(
            value.as_table().ok_or_else(|| heading.fault("expected a table of settings"))?,
            text,
        )
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Setting> {
        self.0.iter().find(|setting| setting.key == key)
    }

    pub(crate) fn parse<T: Plain>(&self, key: &str) -> Result<Option<T>, Fault> {
        self.get(key).map(Setting::parse).transpose()
    }

    pub(super) fn set(&mut self, setting: &Setting) {
        self.0.retain(|own| own.key != setting.key);
        self.0.push(setting.clone());
    }
}

pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
