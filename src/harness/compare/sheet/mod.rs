//! CSV files as spreadsheets and people save them.

mod header;

use std::io::BufRead;
use std::str::FromStr;

use csv::StringRecord;

pub(crate) use self::header::Layout;
pub(super) use self::header::has_columns;
use self::header::{Header, unreadable};
use crate::input::{Fault, NotWhole, is_space, quoted, starts_comment, whole};

/// How spreadsheets, R and pandas write that there is no value.
const MISSING: [&str; 8] = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];
/// A column that is wrong in every row would otherwise fill the screen.
const MOST_FAULTS: usize = 10;

/// One row of data. Columns are asked for by their names in the [`Layout`].
pub(crate) struct Row<'a> {
    header: &'a Header,
    record: &'a StringRecord,
    line: usize,
}

/// Gives `visit` each row of data, in constant memory, and returns the faults that it found.
pub(crate) fn read(
    mut source: impl BufRead,
    layout: &'static Layout,
    mut visit: impl FnMut(&Row) -> Result<(), Fault>,
) -> Result<(), Vec<Fault>> {
    let header = Header::find(&mut source, layout).map_err(|fault| vec![fault])?;
    let mut reader = header::reader(header.delimiter, source.chain(&b"\n"[..]));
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
        let parse =
            |text| whole(text, self.header.decimal_mark())?.try_into().or(Err(NotWhole::Other));
        self.value(column)
            .map(parse)
            .transpose()
            .map_err(|cause| self.bad(column, &cause.to_string()))
    }

    /// A number that is not negative, and may have decimals.
    pub(crate) fn decimal(&self, column: &str) -> Result<Option<f64>, Fault> {
        let parse = |text: &str| {
            let number = text.replace(self.header.decimal_mark().unwrap_or('.'), ".").parse().ok();
            number.filter(|number| (0.0..1e20).contains(number))
        };
        let parsed = self.value(column).map(|text| parse(text).ok_or("expected a plain number"));
        parsed.transpose().map_err(|cause| self.bad(column, cause))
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
        let is_header = || required.iter().all(|&name| header::key(self.text(name)) == name);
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
