//! `study.csv`: the curves of all runs in one tidy table.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use csv::StringRecord;
use itertools::Itertools;

use super::manifest::{Cell, Manifest};
use crate::harness::console::warn;
use crate::harness::puzzle::Puzzle;
use crate::harness::run::{Profile, Run, Total};
use crate::harness::settings::flag_value;
use crate::harness::sheet::guard;
use crate::harness::{Error, files};
use crate::input::quoted;

pub(super) const FILE: &str = "study.csv";
/// Holds the [`checksum`] of the table as it was last written, by which an edit is told.
const CHECKSUM: &str = ".study.csv.checksum";

/// Writes `study.csv` from the runs that have reached their totals, and returns what is wrong
/// with each of the others.
pub(crate) fn collect<P: Puzzle>(study: &Path, manifest: &Manifest) -> Result<Vec<String>, Error> {
    let logged = P::PROFILE.curve().header.split(',').chain(["cost"]).collect_vec();
    let keys = manifest.cells.iter().flat_map(|cell| cell.varied.keys());
    let varied = keys.map(String::as_str).unique().collect_vec();
    let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    let mut write = |fields: &[String], row: &StringRecord| {
        csv.write_record(fields.iter().map(String::as_str).chain(row)).expect("memory takes it");
    };
    write(&leading_columns(&varied, &logged), &logged.into());

    let mut left_out = Vec::new();
    for cell in &manifest.cells {
        for run in &cell.runs {
            let folder = study.join(run);
            let curve = match Curve::read(&folder, cell.total, P::PROFILE) {
                Ok(curve) => curve,
                Err(cause) => {
                    left_out.push(shortfall(cell, &folder, &cause));
                    continue;
                }
            };
            let fields = fields(cell, &varied, curve.run.record.spec.seed, run);
            for row in curve.rows_with_costs::<P>(cell.total) {
                write(&fields, &row);
            }
            if curve.run.record.progress.has_failed() {
                let cause = Error::unfit(&folder, "it failed, and counts as far as it had come");
                left_out.push(shortfall(cell, &folder, &cause));
            }
        }
    }

    replace_table(study, &csv.into_inner().expect("memory takes it"))?;
    Ok(left_out)
}

/// Why the table lacks all or part of the run of `cell` in `folder`.
fn shortfall(cell: &Cell, folder: &Path, cause: &Error) -> String {
    match &cell.from {
        Some(from) if !folder.exists() => {
            format!("{}: {cause}; it starts from {}", cell.label, quoted(from))
        }
        _ => format!("{}: {cause}", cell.label),
    }
}

/// The names of the [`fields`]. A setting gives way to any other column of its name.
fn leading_columns(varied: &[&str], logged: &[&str]) -> Vec<String> {
    let mut columns = ["cell", "seed", "run"].map(String::from).to_vec();
    for (place, key) in (1..).zip(varied) {
        // R would turn a hyphen in a column's name into a dot.
        let mut name = key.replace('-', "_");
        while columns.contains(&name) || logged.contains(&name.as_str()) {
            name.push_str("_setting");
        }
        columns.insert(place, name);
    }
    columns
}

/// Writes the new `table`, and keeps the old one if that holds anything that would be lost.
fn replace_table(study: &Path, table: &[u8]) -> Result<(), Error> {
    let path = study.join(FILE);
    let old = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        read => Some(read.map_err(Error::io("read", &path))?),
    };
    let written = fs::read_to_string(study.join(CHECKSUM)).ok();
    if let Some(old) = old
        && let Some((label, reason)) = reason_to_keep(&old, written.as_deref(), table)
    {
        let aside = files::free_name(&path, label);
        files::replace(&aside, &old)?;
        warn(format!("{} {reason}, so it is kept as {}", path.display(), aside.display()));
    }
    files::replace(&path, table)?;
    files::replace(&study.join(CHECKSUM), checksum(table).as_bytes())
}

/// The label for a copy of the `old` table and the reason for one, unless `new` has all of it.
fn reason_to_keep(
    old: &[u8],
    written: Option<&str>,
    new: &[u8],
) -> Option<(&'static str, &'static str)> {
    let (found, has_all_rows) = (checksum(old), || Some(results(old)?.is_subset(&results(new)?)));
    match written {
        _ if found == checksum(new) => None,
        Some(written) if written.trim() != found => Some(("edited", "was edited")),
        Some(_) if has_all_rows() == Some(true) => None,
        Some(_) => Some(("earlier", "has rows that the new table lacks")),
        // Without a checksum, an edit cannot be ruled out.
        None => Some(("earlier", "differs from the new table")),
    }
}

/// It is the same whatever git or a spreadsheet has made of the line ends.
fn checksum(table: &[u8]) -> String {
    let table = table.strip_prefix("\u{feff}".as_bytes()).unwrap_or(table);
    let mut hasher = crc32fast::Hasher::new();
    for line in table.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty()) {
        hasher.update(line);
        hasher.update(b"\n");
    }
    format!("{:08x}", hasher.finalize())
}

/// What each row of a run starts with.
fn fields(cell: &Cell, varied: &[&str], seed: u64, run: &str) -> Vec<String> {
    let values = varied.iter().map(|&key| cell.varied.get(key).map(flag_value).unwrap_or_default());
    let fields =
        [cell.label.clone()].into_iter().chain(values).chain([seed.to_string(), run.into()]);
    // A negative parameter must stay a number.
    let is_number = |field: &str| field.parse().is_ok_and(f64::is_finite);
    fields.map(|field| if is_number(&field) { field } else { guard(&field).into_owned() }).collect()
}

/// The run and the round of each row, unless `table` is no longer a study's.
fn results(table: &[u8]) -> Option<HashSet<[String; 2]>> {
    let mut csv = csv::Reader::from_reader(table);
    let run = csv.headers().ok()?.iter().position(|column| column == "run")?;
    let key = |row: StringRecord| Some([row.get(run)?.into(), row.get(run + 1)?.into()]);
    csv.into_records().map(|row| row.ok().and_then(key)).collect()
}

/// The main log of a run that has reached a total.
pub(super) struct Curve {
    pub run: Run,
    /// Up to the end of the round that reached the total.
    rows: Vec<StringRecord>,
}

impl Curve {
    pub(super) fn read(folder: &Path, total: Total, puzzle: &Profile) -> Result<Self, Error> {
        let run = Run::open(folder).map_err(|error| match error {
            Error::NoRun(_) => {
                Error::unfit(folder, "it has not started, or failed before its first save")
            }
            other => other,
        })?;
        if !total.is_reached(&run.record.progress) {
            let unit = total.as_flag(puzzle).0;
            return Err(Error::unfit(folder, format!("it has not finished its {unit}")));
        }
        let log = puzzle.curve().name;
        let edited = || {
            let remedy = "restore it, or remove the run's folder to have it made anew";
            Error::unfit(folder, format!("{log} is not as the run wrote it; {remedy}"))
        };
        if !run.is_intact(log) {
            return Err(edited());
        }
        let rows = csv::Reader::from_reader(run.log(log)?).into_records();
        let mut rows: Vec<_> = rows.try_collect().map_err(|_| edited())?;
        let round = |row: &StringRecord| number(row, 0);
        // A log that replaced an edited one is intact, but starts late.
        if rows.first().is_none_or(|first| round(first) > 0) {
            return Err(edited());
        }
        let cost = puzzle.cost_column();
        let is_enough =
            |row: &&_| round(row) >= total.rounds.into() && number(row, cost) >= total.effort;
        let last = rows.iter().find(is_enough).map_or(u64::MAX, round);
        rows.retain(|row| round(row) <= last);
        Ok(Self { run, rows })
    }

    /// Its rows, each with the run's cost by then, which is empty if the run cannot say. Where the
    /// last round passes a total of effort, a row at exactly that total takes its place.
    fn rows_with_costs<P: Puzzle>(&self, total: Total) -> impl Iterator<Item = StringRecord> {
        let (puzzle, mut rows) = (P::PROFILE, self.rows.clone());
        let (column, last) = (puzzle.cost_column(), rows.len() - 1);
        if total.effort > 0 && number(&rows[last], column) > total.effort {
            rows.pop();
            rows.extend(P::row_at(&self.run, total.effort).map(Into::into));
        }
        let (inherited, mut own) = (self.run.record.ancestry.cost(), 0);
        rows.into_iter().map(move |mut row| {
            let earlier = if puzzle.effort.is_some() { 0 } else { own };
            own = number(&row, column).saturating_add(earlier);
            // A log keeps the columns that it began with, which may be fewer.
            row.extend(puzzle.curve().header.split(',').skip(row.len()).map(|_| ""));
            let cost = Some(inherited.plus(own)).filter(|cost| !cost.is_lower_bound);
            row.push_field(&cost.map(|cost| cost.amount.to_string()).unwrap_or_default());
            row
        })
    }
}

/// A count in a row that the run's checkpoint vouches for.
fn number(row: &StringRecord, column: usize) -> u64 {
    row.get(column).and_then(|count| count.parse().ok()).unwrap_or(0)
}
