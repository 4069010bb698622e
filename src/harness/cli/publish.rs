//! The comparison and the report at the end of a study.

use std::io::Write;
use std::path::Path;

use crate::harness::compare::text::summary;
use crate::harness::compare::{Analysis, Argument, Selection};
use crate::harness::console;
use crate::harness::console::output::Output;
use crate::harness::report::Report;
use crate::harness::study::REPORT;
use crate::harness::{Error, Puzzles};

/// Prints a study's comparison and writes its `report.html`. Says whether it had any results.
pub(crate) fn compare_and_report(study: &Path, puzzles: Puzzles) -> anyhow::Result<bool> {
    let selection = Selection { arguments: vec![Argument::of(study)], ..Selection::default() };
    let analysis = match Analysis::of(&selection, true, puzzles, &mut console::warn) {
        Err(Error::NothingToCompare(_)) => return Ok(false),
        result => result?,
    };
    console::print(summary(&analysis).to_text())?;
    let out = study.join(REPORT);
    let mut page = Output::create(&out, Report::begins, [], puzzles)?;
    page.write_all(Report::new(&analysis).html.as_bytes())?;
    page.finish().map(|()| true)
}
