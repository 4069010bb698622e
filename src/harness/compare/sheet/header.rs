//! The header of a CSV file: where it is, what separates its cells, and which column is which.

use std::io::{self, BufRead, Read};

use crate::input::{Fault, is_dash, is_space};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// Titles and comments may come before the header, up to this line.
const LAST_LINE: usize = 100;

/// The columns that a reader knows. A file may have others too, and any order.
pub(crate) struct Layout {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// Where a good file comes from, for the error about a bad one.
    pub remedy: &'static str,
}

pub(super) struct Header {
    pub layout: &'static Layout,
    pub line: usize,
    pub delimiter: u8,
    pub width: usize,
    /// The known columns that it has, with their places.
    columns: Vec<(&'static str, usize)>,
}

impl Header {
    /// Reads `source` up to the end of the first line that names all the required columns.
    pub(super) fn find(source: &mut impl BufRead, layout: &'static Layout) -> Result<Self, Fault> {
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
        let known = |(index, cell)| {
            let key = key(cell);
            let name = layout.required.iter().chain(layout.optional).find(|&&name| name == key)?;
            Some((*name, index))
        };
        let columns = cells.iter().enumerate().filter_map(known).collect();
        Self { layout, line, delimiter, width: cells.len(), columns }
    }

    pub(super) fn index(&self, column: &str) -> Option<usize> {
        self.columns.iter().find(|(name, _)| *name == column).map(|&(_, index)| index)
    }

    /// The cells that a row needs to reach every known column.
    pub(super) fn least_width(&self) -> usize {
        self.columns.last().map_or(0, |(_, index)| index + 1)
    }

    /// Spreadsheets separate by semicolons where the comma is the decimal mark.
    pub(super) const fn decimal_mark(&self) -> Option<char> {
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

pub(super) fn unreadable(cause: &io::Error) -> Fault {
    Fault::in_file(format!("cannot be read as UTF-8 text: {cause}"))
}

pub(super) fn reader<R: Read>(delimiter: u8, source: R) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    // A carriage return before the line feed is trimmed from the last cell like a space.
    builder.terminator(csv::Terminator::Any(b'\n'));
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(source)
}

/// A column's name as we write it: `Optimal moves` is `optimal_moves`.
pub(super) fn key(cell: &str) -> String {
    let words = cell.split(|c| is_space(c) || is_dash(c) || matches!(c, '_' | '.' | '"'));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

/// Whether a line where a header may be names all `columns`, which have commas between them.
pub(crate) fn has_columns(text: &str, columns: &str) -> bool {
    text.lines().take(LAST_LINE).any(|line| {
        let cells: Vec<_> = line.split(DELIMITERS.map(char::from)).map(key).collect();
        columns.split(',').all(|column| cells.iter().any(|cell| cell == column))
    })
}
