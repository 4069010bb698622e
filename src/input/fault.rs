//! What is wrong with a text, and where.

use std::borrow::Cow;
use std::fmt;

/// More would scroll the first ones off the screen, so they are only counted.
const MOST_FAULTS: usize = 20;
const LONGEST_QUOTE: usize = 40;

/// One thing wrong with a text: an error or a warning.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The line, counted from 1, unless the fault concerns the whole text.
    pub line: Option<usize>,
    /// The cause and, where there is one, the remedy.
    pub message: String,
}

impl Fault {
    pub(crate) fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub(crate) fn in_file(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    /// The fault as compilers print it: `source:line: message`.
    pub(crate) fn located(&self, source: &str) -> String {
        match self.line {
            Some(line) => format!("{source}:{line}: {}", self.message),
            None => format!("{source}: {}", self.message),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

/// The faults that kept a text from being read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .faults.iter().map(Fault::to_string).collect::<Vec<_>>().join("\n"))]
pub struct ParseError {
    faults: Vec<Fault>,
}

impl ParseError {
    /// The faults, in the order of their lines. There is at least one; after 20, a last one gives
    /// the number of the rest.
    #[must_use]
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }
}

impl From<Fault> for ParseError {
    fn from(fault: Fault) -> Self {
        Self { faults: vec![fault] }
    }
}

/// Collects faults, so that a reader reports them all at once.
#[derive(Debug, Default)]
pub(crate) struct Faults {
    kept: Vec<Fault>,
    dropped: usize,
}

impl Faults {
    pub(crate) fn push(&mut self, fault: Fault) {
        let place = self.kept.partition_point(|kept| kept.line <= fault.line);
        if !self.kept[..place].contains(&fault) {
            self.kept.insert(place, fault);
        }
        if self.kept.len() > MOST_FAULTS {
            self.kept.pop();
            self.dropped += 1;
        }
    }

    /// The value of `result`, or `None` once its fault is noted.
    pub(crate) fn note<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.push(fault)).ok()
    }

    pub(crate) fn into_vec(mut self) -> Vec<Fault> {
        if self.dropped > 0 {
            self.kept.push(Fault::in_file(format!("and {} more", self.dropped)));
        }
        self.kept
    }

    /// Fails if there is any fault.
    pub(crate) fn check(self) -> Result<(), ParseError> {
        let faults = self.into_vec();
        if faults.is_empty() { Ok(()) } else { Err(ParseError { faults }) }
    }
}

/// Users' text with control characters spelt out, so that it cannot steer a terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for c in text.chars() {
        if steers(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// A bad value as an error message shows it: printable, short and in quotes.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("'{}…'", printable(&text[..end])),
        None => format!("'{}'", printable(text)),
    }
}

/// A warning if pandas, and for `NA` also R, would read `name` in a CSV file as no value.
pub(crate) fn missing_value_warning(name: &str) -> Option<String> {
    // The words among the default `na_values` of `pandas.read_csv`.
    const MISSING: [&str; 11] =
        ["NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaN", "nan", "NULL", "null", "None"];
    MISSING.contains(&name).then(|| {
        format!("pandas reads the name {} as a missing value; choose another", quoted(name))
    })
}

/// The known word that `word` is most likely a misspelling of.
pub(crate) fn suggestion<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Whether `name` is easy to type, and safe in a shell command, a CSV cell and a page.
pub(crate) fn is_plain_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_plain)
}
