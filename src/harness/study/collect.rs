//! `study.csv`: the curves of all runs in one tidy table.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use super::Manifest;
use super::manifest::Cell;
use crate::harness::cells::guard;
use crate::harness::files::Warn;
use crate::harness::run::{Saved, flag_value};
use crate::harness::{Error, Profile, Puzzles, files};

pub(super) const FILE: &str = "study.csv";

/// Writes `study.csv` from the runs that have reached their totals, and returns what is wrong
/// with each of the others. If the old file has rows that the new one lacks, it is kept.
pub(crate) fn collect(
    study: &Path,
    manifest: &Manifest,
    puzzles: Puzzles,
    warn: Warn,
) -> Result<Vec<String>, Error> {
    let puzzle = manifest.profile(study, puzzles)?;
    let keys = manifest.cells.iter().flat_map(|cell| cell.varied.keys());
    let varied: Vec<_> = keys.map(String::as_str).unique().collect();
    let mut left_out = Vec::new();
    let mut write = |out: &mut dyn Write| -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        // R would turn a hyphen in a column's name into a dot.
        let columns =
            ["cell"].iter().chain(&varied).chain(&["seed", "run"]).map(|key| key.replace('-', "_"));
        csv.write_record(columns.chain(puzzle.curve().header.split(',').map(str::to_owned)))?;
        for (cell, run) in
            manifest.cells.iter().flat_map(|cell| cell.runs.iter().map(move |run| (cell, run)))
        {
            let folder = study.join(run);
            let mut lack = |cause: &dyn Display| left_out.push(format!("{}: {cause}", cell.label));
            let Curve { seed, rows, has_failed } = match curve(&folder, cell, puzzle, puzzles) {
                Ok(curve) => curve,
                Err(Error::NoRun(_)) => {
                    lack(&Error::unfit(&folder, "it has not started, or failed at once"));
                    continue;
                }
                Err(error) => {
                    lack(&error);
                    continue;
                }
            };
            if has_failed {
                lack(&Error::unfit(&folder, "it failed, and counts as far as it had come"));
            }
            let values =
                varied.iter().map(|&key| cell.varied.get(key).map_or_else(String::new, flag_value));
            let fields = [cell.label.clone()]
                .into_iter()
                .chain(values)
                .chain([seed.to_string(), run.clone()]);
            let fields: Vec<_> = fields.map(|field| guard(&field).into_owned()).collect();
            for row in &rows {
                csv.write_record(fields.iter().map(String::as_str).chain(row))?;
            }
        }
        csv.flush()
    };
    let path = study.join(FILE);
    let mut table = Vec::new();
    write(&mut table).map_err(Error::io("write", &path))?;
    if let Ok(old) = fs::read(&path)
        && !results(&old).zip(results(&table)).is_some_and(|(old, new)| old.is_subset(&new))
    {
        let aside = files::free_name(&path, "earlier");
        files::replace(&aside, &old)?;
        let [path, aside] = [&path, &aside].map(|path| path.display());
        warn(format!("{path} held results that it now lacks; that version is {aside}"));
    }
    files::replace(&path, &table)?;
    Ok(left_out)
}

/// The run and the round of each row, unless `table` is no longer a study's.
fn results(table: &[u8]) -> Option<HashSet<[String; 2]>> {
    let mut csv = csv::Reader::from_reader(table);
    let run = csv.headers().ok()?.iter().position(|column| column == "run")?;
    let key = |row: csv::StringRecord| Some([row.get(run)?.into(), row.get(run + 1)?.into()]);
    csv.into_records().map(|row| row.ok().and_then(key)).collect()
}

struct Curve {
    seed: u64,
    /// Up to the cell's total.
    rows: Vec<csv::StringRecord>,
    has_failed: bool,
}

fn curve(run: &Path, cell: &Cell, puzzle: &Profile, puzzles: Puzzles) -> Result<Curve, Error> {
    let saved = Saved::open(run, puzzles)?;
    let fault = |message: String| Error::unfit(run, message);
    let progress = saved.any_job()?.progress();
    if !cell.total.is_reached(&progress) {
        return Err(fault(format!("it has not finished its {}", cell.total.as_flag(puzzle).0)));
    }
    let remedy = "restore it, or remove the run's folder to have it made anew";
    let edited = |log: &str| fault(format!("{log} is not as the run wrote it; {remedy}"));
    if !saved.is_intact(puzzle.curve().name) {
        return Err(edited(puzzle.curve().name));
    }
    let mut rows = Vec::new();
    for row in csv::Reader::from_reader(saved.log(puzzle.curve().name)?).into_records() {
        let round = |row: csv::StringRecord| Some((row.get(0)?.parse::<u32>().ok()?, row));
        rows.push(row.ok().and_then(round).ok_or_else(|| edited(puzzle.curve().name))?);
    }
    // A log that replaced an edited one is intact, but starts late.
    if rows.first().is_none_or(|&(round, _)| round > 0) {
        return Err(edited(puzzle.curve().name));
    }
    let effort = puzzle.curve().header.split(',').position(|name| Some(name) == puzzle.effort);
    let has_effort = |row: &csv::StringRecord| {
        effort.and_then(|column| row.get(column)?.parse().ok()).unwrap_or(0) >= cell.total.effort
    };
    let last = rows.iter().find(|(round, row)| *round >= cell.total.rounds && has_effort(row));
    let last = last.map_or(u32::MAX, |&(round, _)| round);
    let counted = rows.into_iter().filter(|&(round, _)| round <= last);
    let rows = counted.map(|(_, row)| row).collect();
    Ok(Curve { seed: saved.seed(), rows, has_failed: progress.has_failed() })
}
