//! CSV files as spreadsheets and people save them, and cells that a spreadsheet can safely open.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::str::FromStr;

use csv::StringRecord;

use crate::input::{Fault, NotWhole, is_dash, is_space, quoted, starts_comment, whole};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// Titles and comments may come before the header, up to this line.
const LAST_LINE: usize = 100;
/// How spreadsheets, R and pandas write that there is no value.
const MISSING: [&str; 8] = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];
/// A column that is wrong in every row would otherwise fill the screen.
const MOST_FAULTS: usize = 10;

/// The columns that a reader knows. A file may have others too, and any order.
pub(crate) struct Layout {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// Where a good file comes from, for the error about a bad one.
    pub remedy: &'static str,
}

/// Gives `visit` each row of data, in constant memory, and returns the faults that it found.
pub(crate) fn read(
    mut source: impl BufRead,
    layout: &'static Layout,
    mut visit: impl FnMut(&Row) -> Result<(), Fault>,
) -> Result<(), Vec<Fault>> {
    let header = Header::find(&mut source, layout).map_err(|fault| vec![fault])?;
    let mut reader = reader(header.delimiter, source.chain(&b"\n"[..]));
    let mut record = StringRecord::new();
    let mut faults = Vec::new();
    while faults.len() < MOST_FAULTS {
        match reader.read_record(&mut record) {
            Ok(false) => break,
            Ok(true) => {
                // The start of a record would count from before the empty lines above it.
                let line = header.line + reader.position().line() as usize - 1;
                let row = Row { header: &header, record: &record, line };
                if row.is_data() {
                    faults.extend(row.check_width().and_then(|()| visit(&row)).err());
                }
            }
            Err(error) => return Err(vec![unreadable(&error.into())]),
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

/// Whether a line where a header may be names all `columns`, which have commas between them.
pub(crate) fn has_columns(text: &str, columns: &str) -> bool {
    text.lines().take(LAST_LINE).any(|line| {
        let cells: Vec<_> = line.split(DELIMITERS.map(char::from)).map(key).collect();
        columns.split(',').all(|column| cells.iter().any(|cell| cell == column))
    })
}

/// One row of data. Columns are asked for by their names in the [`Layout`].
pub(crate) struct Row<'a> {
    header: &'a Header,
    record: &'a StringRecord,
    line: usize,
}

impl Row<'_> {
    /// The cell as it stands; empty if there is no such column.
    pub(crate) fn text(&self, column: &str) -> &str {
        let cell = self.header.index(column).and_then(|index| self.record.get(index));
        cell.unwrap_or_default().trim_matches(is_space)
    }

    /// The cell, unless it says that it has no value.
    pub(crate) fn value(&self, column: &str) -> Option<&str> {
        Some(self.text(column))
            .filter(|text| !MISSING.iter().any(|missing| text.eq_ignore_ascii_case(missing)))
    }

    pub(crate) fn number<T: TryFrom<u64>>(&self, column: &str) -> Result<Option<T>, Fault> {
        let Some(text) = self.value(column) else { return Ok(None) };
        let number = whole(text, self.header.decimal_mark())
            .and_then(|number| number.try_into().or(Err(NotWhole::Other)));
        number.map(Some).map_err(|cause| self.bad(column, &cause.to_string()))
    }

    /// A number that is not negative, and may have decimals.
    pub(crate) fn decimal(&self, column: &str) -> Result<Option<f64>, Fault> {
        let Some(text) = self.value(column) else { return Ok(None) };
        match text.replace(self.header.decimal_mark().unwrap_or('.'), ".").parse() {
            Ok(number @ 0.0..1e20) => Ok(Some(number)),
            _ => Err(self.bad(column, "expected a plain number")),
        }
    }

    /// A value of an enum, whose `names` the fault lists.
    pub(crate) fn word<T: FromStr>(
        &self,
        column: &str,
        names: &[&str],
    ) -> Result<Option<T>, Fault> {
        let parsed = self.value(column).map(str::parse).transpose();
        parsed.map_err(|_| self.bad(column, &format!("expected {}", names.join(" or "))))
    }

    /// A fault that quotes a cell, and then gives `cause`.
    pub(crate) fn bad(&self, column: &str, cause: &str) -> Fault {
        self.fault(format!("{column} is {}; {cause}", quoted(self.text(column))))
    }

    pub(crate) const fn line(&self) -> usize {
        self.line
    }

    pub(crate) fn fault(&self, message: String) -> Fault {
        Fault::at(self.line, message)
    }

    /// Empty rows, comments, and the headers of files that were joined are not data.
    fn is_data(&self) -> bool {
        let required = self.header.layout.required;
        let is_empty = self.record.iter().all(|cell| cell.trim_matches(is_space).is_empty());
        // A problem may be called `#1`, or `#a` if a number comes after it.
        let is_comment = || {
            starts_comment(&self.record[0])
                && !self.record.iter().skip(1).any(|cell| whole(cell, None).is_ok())
        };
        let is_header = || required.iter().all(|&name| key(self.text(name)) == name);
        !(is_empty || is_comment() || is_header())
    }

    fn check_width(&self) -> Result<(), Fault> {
        let (cells, columns) = (self.record.len(), self.header.width);
        let has_more = self.record.iter().skip(columns).any(|cell| !cell.trim().is_empty());
        let remedy = match cells {
            _ if has_more => "put quotes round text that holds the separator",
            _ if cells < self.header.least_width() => "is the file cut short?",
            _ => return Ok(()),
        };
        Err(self.fault(format!("the header has {columns} cells, this row {cells}; {remedy}")))
    }
}

/// Where the header is, what separates its cells, and which column is which.
struct Header {
    layout: &'static Layout,
    line: usize,
    delimiter: u8,
    width: usize,
    /// The known columns that it has, with their places.
    columns: Vec<(&'static str, usize)>,
}

impl Header {
    /// Reads `source` up to the end of the first line that names all the required columns.
    fn find(source: &mut impl BufRead, layout: &'static Layout) -> Result<Self, Fault> {
        let mut nearest: Option<Self> = None;
        for (line, text) in (1..=LAST_LINE).zip(source.lines()) {
            let text = text.map_err(|cause| unreadable(&cause))?;
            for delimiter in DELIMITERS {
                let header = Self::of(&text, line, delimiter, layout);
                if header.lacking().is_empty() {
                    return header.check_distinct();
                } else if header.columns.len() > nearest.as_ref().map_or(1, |h| h.columns.len()) {
                    nearest = Some(header);
                }
            }
        }
        let Layout { required, remedy, .. } = layout;
        Err(match nearest {
            Some(header) => {
                let lacking = header.lacking().join(" or ");
                Fault::at(header.line, format!("there is no column {lacking}; {remedy}"))
            }
            None => Fault::in_file(format!(
                "no line names the columns {}; {remedy}",
                required.join(", ")
            )),
        })
    }

    fn of(text: &str, line: usize, delimiter: u8, layout: &'static Layout) -> Self {
        let cells = reader(delimiter, text.as_bytes()).into_records().next();
        let cells = cells.and_then(Result::ok).unwrap_or_default();
        let mut columns = Vec::new();
        for (index, cell) in cells.iter().map(key).enumerate() {
            let mut known = layout.required.iter().chain(layout.optional);
            columns.extend(known.find(|&&name| name == cell).map(|&name| (name, index)));
        }
        Self { layout, line, delimiter, width: cells.len(), columns }
    }

    fn index(&self, column: &str) -> Option<usize> {
        self.columns.iter().find(|(name, _)| *name == column).map(|&(_, index)| index)
    }

    /// The cells that a row needs to reach every known column.
    fn least_width(&self) -> usize {
        self.columns.last().map_or(0, |(_, index)| index + 1)
    }

    /// Spreadsheets separate by semicolons where the comma is the decimal mark.
    const fn decimal_mark(&self) -> Option<char> {
        match self.delimiter {
            b',' => Some('.'),
            b';' => Some(','),
            _ => None,
        }
    }

    fn lacking(&self) -> Vec<&'static str> {
        self.layout.required.iter().copied().filter(|name| self.index(name).is_none()).collect()
    }

    fn check_distinct(self) -> Result<Self, Fault> {
        match self.columns.iter().find(|&&(name, index)| self.index(name) != Some(index)) {
            Some((name, _)) => {
                Err(Fault::at(self.line, format!("two columns are called {name}; rename one")))
            }
            None => Ok(self),
        }
    }
}

fn unreadable(cause: &io::Error) -> Fault {
    Fault::in_file(format!("cannot be read as UTF-8 text: {cause}"))
}

fn reader<R: Read>(delimiter: u8, source: R) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    // A carriage return before the line feed is trimmed from the last cell like a space.
    builder.terminator(csv::Terminator::Any(b'\n'));
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(source)
}

/// A column's name as we write it: `Optimal moves` is `optimal_moves`.
fn key(cell: &str) -> String {
    let words = cell.split(|c| is_space(c) || is_dash(c) || matches!(c, '_' | '.' | '"'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

/// Users' text, with an apostrophe in front wherever a spreadsheet would take it for a formula.
pub(crate) fn guard(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// The text that [`guard`] was given.
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

/// Text that starts with apostrophes of its own gets one more, so that guarding can be undone.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// To three decimals, which keeps means readable.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}
