//! The TOML of an experiment file, as settings that know their lines.

use std::fmt::Display;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::de::{DeValue, ValueDeserializer};
use toml::{Spanned, Value};

use crate::harness::settings::{PARAM_PREFIX, flag_value, param_text};
use crate::input::{Fault, is_dash, is_space, quoted, suggestion, whole};

/// The key of the table of parameters.
pub(super) const PARAMS: &str = "params";

/// One `key = value`.
#[derive(Debug, Clone)]
pub(crate) struct Setting {
    pub key: String,
    pub value: Value,
    pub line: usize,
    /// How it was typed, if it is a float and no parameter.
    spelling: Option<String>,
    /// The entries of a table or the elements of a list, with their keys as they were typed.
    parts: Vec<Self>,
}

impl Setting {
    /// A whole file.
    pub(super) fn document(text: &str) -> Result<Self, Fault> {
        let text = straighten(text);
        let line_ends = text.bytes().positions(|byte| byte == b'\n').collect_vec();
        let line_at = |offset| 1 + line_ends.partition_point(|&end| end < offset);
        let read = toml::de::DeTable::parse(&text).and_then(|table| {
            Self::read(
                "",
                1,
                false,
                &Spanned::new(0..0, DeValue::Table(table.into_inner())),
                &line_at,
            )
        });
        read.map_err(|error| {
            let line = line_at(error.span().map_or(0, |span| span.start));
            Fault::at(line, format!("not valid TOML: {}", error.message()))
        })
    }

    /// A float that is a whole number becomes an integer, except within a parameter.
    fn read(
        key: &str,
        line: usize,
        is_param: bool,
        value: &Spanned<DeValue>,
        line_at: &dyn Fn(usize) -> usize,
    ) -> Result<Self, toml::de::Error> {
        let is_param =
            is_param || key.split('.').next().is_some_and(|head| keyword(head) == PARAMS);
        let entries = value.get_ref().as_table().into_iter().flatten();
        let entries = entries.map(|(key, value)| (&**key.get_ref(), key.span(), value));
        let elements = value.get_ref().as_array().into_iter().flatten();
        let parts = entries.chain(elements.map(|value| ("", value.span(), value)));
        let part = |(key, span, value): (_, std::ops::Range<_>, _)| {
            Self::read(key, line_at(span.start), is_param, value, line_at)
        };
        let parts: Vec<Self> = parts.map(part).try_collect()?;
        let spelling =
            value.get_ref().as_float().filter(|_| !is_param).map(|it| it.as_str().to_owned());
        let number =
            spelling.as_ref().and_then(|text| whole(text, Some('.')).ok()?.try_into().ok());
        let value = match (value.get_ref(), number) {
            (_, Some(number)) => Value::Integer(number),
            (DeValue::Array(_), _) => {
                Value::Array(parts.iter().map(|it| it.value.clone()).collect())
            }
            (DeValue::Table(_), _) => {
                Value::Table(parts.iter().map(|it| (it.key.clone(), it.value.clone())).collect())
            }
            _ => Value::deserialize(ValueDeserializer::from(value.clone()))?,
        };
        Ok(Self { key: key.to_owned(), value, line, spelling, parts })
    }

    /// The settings inside a table. Each entry of `params` is a setting of its own.
    pub(crate) fn table(&self) -> Result<SettingTable, Fault> {
        if !self.value.is_table() {
            return Err(self.fault("expected a table of settings"));
        }
        let mut table = SettingTable::default();
        for part in &self.parts {
            let key = match part.key.split_once('.') {
                Some((head, name)) if keyword(head) == PARAMS => format!("{PARAM_PREFIX}{name}"),
                _ => keyword(&part.key),
            };
            for setting in (Self { key, ..part.clone() }).flattened() {
                if let Some(first) = table.get(&setting.key) {
                    return Err(setting.fault(format!("it is also set on line {}", first.line)));
                }
                table.0.push(setting);
            }
        }
        Ok(table)
    }

    /// The elements of a list, each under the list's key.
    pub(super) fn list(&self) -> Option<Vec<Self>> {
        let element = |part: &Self| Self { key: self.key.clone(), ..part.clone() };
        self.value.is_array().then(|| self.parts.iter().map(element).collect())
    }

    /// Itself, or a setting for each parameter if it is a table of them. Their names stay as typed.
    pub(super) fn flattened(self) -> Vec<Self> {
        let param = |part: Self| Self { key: format!("{PARAM_PREFIX}{}", part.key), ..part };
        if self.key == PARAMS && self.value.is_table() {
            self.parts.into_iter().map(param).collect()
        } else {
            vec![self]
        }
    }

    /// The name of the parameter that it sets, if it sets one.
    pub(super) fn param(&self) -> Option<&str> {
        self.key.strip_prefix(PARAM_PREFIX)
    }

    /// Its value as it would be typed on the command line.
    pub(super) fn text(&self) -> String {
        match self.param().map(|_| serde_json::to_value(&self.value)) {
            Some(Ok(json)) => param_text(&json),
            _ => flag_value(&self.value),
        }
    }

    /// `key=value`, for the label of a cell, in which `weight = 2.0` keeps its point.
    pub(super) fn label(&self) -> String {
        let typed = self.spelling.clone().filter(|_| self.value.is_integer());
        format!("{}={}", self.key, typed.unwrap_or_else(|| self.text()))
    }

    /// Whether JSON can hold its value. It has no dates, and no `inf` or `nan`.
    pub(super) fn is_json(&self) -> bool {
        !self.value.is_datetime()
            && self.value.as_float().is_none_or(f64::is_finite)
            && self.parts.iter().all(Self::is_json)
    }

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
        let found = self.spelling.as_ref().map_or(found, |typed| format!("found `{typed}`"));
        self.fault(format!("{found}, expected {expected}"))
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

/// Undoes what word processors do: `text` gets plain quotes, and outside them plain spaces and
/// hyphens. Its lines stay in place.
fn straighten(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        if let Some(length) = multi_line_string(rest) {
            plain.push_str(&rest[..length]);
            rest = &rest[length..];
            continue;
        }
        rest = &rest[c.len_utf8()..];
        if c == '#' {
            // A comment's quotes open nothing.
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else if let closers @ [quote, ..] = closers_of(c) {
            plain.push(*quote);
            rest = copy_string(rest, closers, &mut plain);
        } else {
            plain.push(plain_char(c));
        }
    }
    plain
}

/// The length of the string in triple quotes that `text` starts with, if it starts with one.
fn multi_line_string(text: &str) -> Option<usize> {
    let quotes = ["\"\"\"", "'''"].into_iter().find(|quotes| text.starts_with(quotes))?;
    let (bytes, mut end) = (text.as_bytes(), quotes.len());
    while end < bytes.len() && !bytes[end..].starts_with(quotes.as_bytes()) {
        end += if bytes[end] == b'\\' && bytes[0] == b'"' { 2 } else { 1 };
    }
    // Its own last characters may be quotes too.
    while bytes.get(end) == Some(&bytes[0]) {
        end += 1;
    }
    Some(end.min(text.len()))
}

/// Copies the string that `text` is within, up to one of its `closers` or the end of the line, and
/// returns what follows.
fn copy_string<'a>(text: &'a str, closers: &[char], plain: &mut String) -> &'a str {
    let mut is_escaped = false;
    for (at, c) in text.char_indices() {
        if c == '\n' {
            return &text[at..];
        } else if !is_escaped && closers.contains(&c) {
            plain.push(closers[0]);
            return &text[at + c.len_utf8()..];
        }
        plain.push(c);
        is_escaped = !is_escaped && c == '\\' && closers[0] == '"';
    }
    ""
}

/// The characters that end a string that starts with `c`, the plain one first.
const fn closers_of(c: char) -> &'static [char] {
    match c {
        '"' => &['"'],
        '\'' => &['\''],
        '“' | '”' | '„' => &['"', '”', '“'],
        '‘' | '’' => &['\'', '’'],
        _ => &[],
    }
}

fn plain_char(c: char) -> char {
    match c {
        _ if is_space(c) && c != '\n' => ' ',
        _ if is_dash(c) => '-',
        _ => c,
    }
}

/// A key or a named value as the flags spell it: `Beam_Width` is `beam-width`.
pub(super) fn keyword(text: &str) -> String {
    let plain: String = text.chars().map(|c| if c == '_' { '-' } else { plain_char(c) }).collect();
    plain.trim().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_syntax_is_straightened() {
        assert_eq!(straighten("beam–width\u{a0}= “a – b”"), "beam-width = \"a – b\"");
        assert_eq!(
            straighten(r#"name = "the “best” \" – one""#),
            r#"name = "the “best” \" – one""#
        );
        assert_eq!(straighten("# it's\na–b = 1"), "\na-b = 1");
    }
}
