//! Text as people save it: the faults found in it, its encodings, its lines and cells, and its
//! whole numbers.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;

/// More would scroll the first ones off the screen, so they are only counted.
const MOST_FAULTS: usize = 20;
const LONGEST_QUOTE: usize = 40;
/// The detector takes its prior from a top-level domain. Without a Western one it reads a file
/// whose only accent is that of `naïve` or `Così` as Baltic.
const REGION: &[u8] = b"us";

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

/// What begins the name of an object that Python has handed over, as in `python:Mine`.
pub(crate) const IN_MEMORY: &str = "python:";

/// The file in a name of the form `FILE.py:NAME`.
pub(crate) fn python_file(name: &str) -> Option<&str> {
    let (file, object) = name.rsplit_once(':')?;
    (file.rsplit_once('.')?.1 == "py" && is_identifier(object)).then_some(file)
}

/// Whether `name` is that of a component in Python, in a file or in memory.
pub(crate) fn is_python(name: &str) -> bool {
    name.starts_with(IN_MEMORY) || python_file(name).is_some()
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_numeric())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Decoded text, with a warning if its encoding had to be guessed.
#[derive(Debug)]
pub(crate) struct Decoded {
    pub text: String,
    pub warning: Option<Fault>,
}

/// Decodes as a browser does: by the byte-order mark, or else by `chardetng`'s guess.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<Decoded, Fault> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    let (text, encoding, malformed) =
        detector.guess(Some(REGION), Utf8Detection::Allow).decode(&bytes);
    let text = match text {
        _ if text.contains('\r') => text.replace("\r\n", "\n").replace('\r', "\n"),
        // Files can be large, so the usual one is not copied.
        Cow::Borrowed(all) if all.len() == bytes.len() => String::from_utf8(bytes).expect("UTF-8"),
        _ => text.into_owned(),
    };
    if let Some((before, _)) = text.split_once('\0') {
        let message = "there is a NUL character on this line; remove it, \
                       or if this is not a text file, save it as plain text (UTF-8)";
        return Err(Fault::at(before.matches('\n').count() + 1, message));
    } else if malformed {
        return Err(Fault::in_file("this is not a text file; save it as plain text (UTF-8)"));
    }
    // Only the Unicode encodings, which are certain, have UTF-8 as their output encoding.
    let warning = (encoding.output_encoding() != UTF_8).then(|| {
        let name = encoding.name().replace("windows", "Windows");
        Fault::in_file(format!("read as {name}; if accents look wrong, save the file as UTF-8"))
    });
    Ok(Decoded { text, warning })
}

/// A program's output without the codes that colour it. One that is cut short ends with its line.
pub(crate) fn without_colours(text: &str) -> Cow<'_, str> {
    let stripped = || itertools::join(text.split('\n').map(anstream::adapter::strip_str), "\n");
    if text.contains('\x1b') { stripped().into() } else { text.into() }
}

/// A line that holds more than white space.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// Trimmed.
    pub text: &'a str,
}

/// One word of a line, read as a square of a diagram.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Token {
    Empty,
    /// Two ASCII letters, in upper case.
    Letters([u8; 2]),
    Other,
}

impl Token {
    #[inline]
    pub(crate) fn of(word: &str) -> Self {
        match *word.as_bytes() {
            [a, b] if a.is_ascii_alphabetic() && b.is_ascii_alphabetic() => {
                Self::Letters([a.to_ascii_uppercase(), b.to_ascii_uppercase()])
            }
            [b'-', b'-'] | [b'.'] | [b'.', b'.'] => Self::Empty,
            // Word processors turn `--` into one long dash, or each hyphen into a dash.
            _ if word.chars().all(is_dash) && word.chars().count() <= 2 => Self::Empty,
            _ => Self::Other,
        }
    }
}

impl<'a> Line<'a> {
    pub(crate) fn words(self) -> impl Iterator<Item = &'a str> + Clone {
        self.text.split(is_space).filter(|word| !word.is_empty())
    }

    /// The line up to its comment, which starts the line or a word.
    pub(crate) fn uncommented(self) -> Self {
        let Self { text, .. } = self;
        let is_comment = |&at: &usize| {
            at == 0 || (text[..at].ends_with(is_space) && starts_comment(&text[at..]))
        };
        match text.match_indices('#').map(|(at, _)| at).find(is_comment) {
            Some(at) => Self { text: text[..at].trim_end_matches(is_space), ..self },
            None => self,
        }
    }
}

/// The lines of `text` that say something, without their comments.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    raw_lines(text).map(Line::uncommented).filter(|line| !line.text.is_empty())
}

/// The lines of `text` with their comments. They may end in LF, CRLF or CR.
pub(crate) fn raw_lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    text.lines()
        .flat_map(|line| line.split('\r'))
        .zip(1..)
        .map(|(line, number)| Line { number, text: line.trim_matches(is_space) })
        .filter(|line| !line.text.is_empty())
}

/// The width of most rows of a diagram, so that the odd row out is the one blamed.
pub(crate) fn commonest_width(widths: &[usize]) -> usize {
    let support =
        |&width: &usize| (widths.iter().filter(|&&w| w == width).count(), width == widths.len());
    widths.iter().copied().max_by_key(support).unwrap_or_default()
}

/// Whether `text`, which follows a space, is a comment. `Problem #3` is a name.
pub(crate) fn starts_comment(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// White space, with the invisible characters that pasting and joining files leave behind.
#[inline]
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub(crate) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// Why a text is not read as a whole number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NotWhole {
    #[error("expected a whole number, not negative or huge")]
    Other,
    #[error("its mark may be for decimals or for thousands, so write only the digits")]
    Ambiguous,
    #[error("that may have been rounded, so write out all the digits")]
    Rounded,
}

/// Reads a number as people, spreadsheets and other programs write it, with no float involved:
/// `10000`, `10000.0`, `10000,00`, `1e+04`, `10 000`, `10'000` and `10,000.00`. What `10.000` means
/// depends on the text's `decimal_mark`, and where that leaves a doubt it is refused.
pub(crate) fn whole(text: &str, decimal_mark: Option<char>) -> Result<u64, NotWhole> {
    let text = text.trim_matches(is_space);
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    if text.contains(['e', 'E']) {
        return scientific(text);
    }
    match (grouped(text), with_zero_fraction(text)) {
        (Some(_), Some((_, mark))) if decimal_mark.is_none() || Some(mark) == decimal_mark => {
            Err(NotWhole::Ambiguous)
        }
        (Some(_), None) if decimal_mark.is_some_and(|mark| text.contains(mark)) => {
            Err(NotWhole::Ambiguous)
        }
        (Some(number), _) | (None, Some((number, _))) => Ok(number),
        (None, None) => Err(NotWhole::Other),
    }
}

/// The number and the decimal mark of a text such as `10,000.00`.
fn with_zero_fraction(text: &str) -> Option<(u64, char)> {
    let (integer, fraction) = text.rsplit_once(['.', ','])?;
    let mark = text[integer.len()..].chars().next()?;
    let is_zero = !fraction.is_empty() && fraction.bytes().all(|digit| digit == b'0');
    if is_zero && !integer.contains(mark) { Some((grouped(integer)?, mark)) } else { None }
}

/// A power of ten that adds zeros may stand for digits that were rounded away. People and R write a
/// round number with a digit or three, whereas `%g` rounds to six, and spreadsheets, which write `E`,
/// to as few as three.
fn scientific(text: &str) -> Result<u64, NotWhole> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).ok_or(NotWhole::Other)?;
    let (integer, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let mut digits = [integer, fraction].concat();
    let exponent: i8 = exponent.parse().or(Err(NotWhole::Other))?;
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err(NotWhole::Other);
    }
    let zeros = i64::from(exponent) - fraction.len() as i64;
    if zeros > 0 && fraction.len() > if text.contains('E') { 1 } else { 2 } {
        return Err(NotWhole::Rounded);
    }
    digits.extend((0..zeros).map(|_| '0'));
    for _ in zeros..0 {
        if digits.pop().is_some_and(|digit| digit != '0') {
            return Err(NotWhole::Other);
        }
    }
    format!("0{digits}").parse().or(Err(NotWhole::Other))
}

/// Digits, perhaps in threes with one kind of mark between them.
fn grouped(text: &str) -> Option<u64> {
    let Some(mark) = text.chars().find(|c| !c.is_ascii_digit()) else { return text.parse().ok() };
    let mut groups = text.split(mark);
    let leads = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
    let is_grouped = (is_space(mark) || matches!(mark, ',' | '.' | '\'' | '’'))
        && groups.next().is_some_and(leads)
        && groups.all(|group| group.len() == 3);
    text.replace(mark, "").parse().ok().filter(|_| is_grouped)
}
