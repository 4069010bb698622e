//! Reading a problem file, which may be a table with a column of positions.

use std::path::Path;

use clap::Args;

use crate::endgame::formats::problems::Collector;
use crate::endgame::{Problem, Size};
use crate::harness::Error;
use crate::harness::cells::unguard;
use crate::harness::compare::sheet::{self, Layout, Row};
use crate::harness::files::{Text, Warn};
use crate::input::{Fault, Line, is_space};

/// The columns that may name a problem, the best first, and then that of the board's size.
const OPTIONAL: &[&str] = &["name", "problem", "id", "puzzleid", "title", "label", "size"];
static LAYOUTS: [Layout; 3] = [
    Layout { required: &["fen"], optional: OPTIONAL, remedy: "" },
    Layout { required: &["epd"], optional: OPTIONAL, remedy: "" },
    Layout { required: &["position"], optional: OPTIONAL, remedy: "" },
];
/// A table's header stands no lower.
const LAST_HEADER_LINE: usize = 20;

/// How problem files are read.
#[derive(Debug, Clone, Copy, Default, Args)]
pub(crate) struct ProblemReader {
    /// Pass over positions with Black to move, other material or castling rights
    #[arg(long)]
    pub skip_unusable: bool,
}

impl ProblemReader {
    /// The problems in a file, of which there is at least one.
    pub(crate) fn read(self, path: &Path, warn: Warn) -> Result<Vec<Problem>, Error> {
        let Text { name, content } = Text::read(path, warn)?;
        let mut found = Collector::new(self.skip_unusable);
        let refusal = |faults| Error::Faults { file: name.clone(), faults };
        collect(&content, &mut found).map_err(refusal)?;
        let offer = found.unusable().filter(|_| !self.skip_unusable).map(|unusable| {
            let option = "--skip-unusable (in an experiment, skip-unusable = true)";
            Fault::in_file(format!("{option} passes over {unusable}"))
        });
        let file = (found.finish())
            .map_err(|error| refusal(error.faults().iter().cloned().chain(offer).collect()))?;
        file.warnings.iter().for_each(|fault| warn(fault.located(&name)));
        Ok(file.problems)
    }
}

fn collect(text: &str, found: &mut Collector) -> Result<(), Vec<Fault>> {
    let Some((above, layout)) = header(text) else {
        return found.add_text(text).map_err(|fault| vec![fault]);
    };
    found.add_text(above).map_err(|fault| vec![fault])?;
    sheet::read(text.as_bytes(), layout, |row| add_row(row, layout.required[0], found))
}

/// The text above a line that names several columns, one of them for positions.
fn header(text: &str) -> Option<(&str, &'static Layout)> {
    let mut above = 0;
    text.split_inclusive('\n').take(LAST_HEADER_LINE).find_map(|line| {
        let start = above;
        above += line.len();
        let cells = line.split([',', ';', '\t', '|']);
        let cells = cells.map(|cell| cell.trim_matches(|c| is_space(c) || c == '"'));
        let is_named = |layout: &&Layout| {
            cells.clone().any(|cell| cell.eq_ignore_ascii_case(layout.required[0]))
        };
        // A line such as `FEN,8/8/…` is a position with a label.
        let is_header = cells.clone().nth(1).is_some() && line.matches('/').nth(2).is_none();
        LAYOUTS.iter().find(is_named).filter(|_| is_header).map(|layout| (&text[..start], layout))
    })
}

fn add_row(row: &Row, column: &str, found: &mut Collector) -> Result<(), Fault> {
    let (names, _) = OPTIONAL.split_at(OPTIONAL.len() - 1);
    let name = names.iter().map(|name| row.text(name)).find(|name| !name.is_empty());
    let cell = Line { number: row.line(), text: row.text(column) };
    found.add_cell(unguard(name.unwrap_or_default()), cell, size_in(row)?)
}

/// The board that a row names, if it names one.
pub(super) fn size_in(row: &Row) -> Result<Option<Size>, Fault> {
    let size = row.number("size")?.map(Size::new).transpose();
    size.map_err(|invalid| row.bad("size", &invalid.to_string()))
}
