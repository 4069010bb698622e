//! Making a report, for `report` and at the end of a study.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::harness::compare::text::document;
use crate::harness::compare::{Analysis, Focus};
use crate::harness::console;
use crate::harness::console::output::Output;
use crate::harness::console::shell_word;
use crate::harness::report::Report;
use crate::harness::study::REPORT;
use crate::harness::{Error, Puzzles};

/// The report that `rooklab report` would write to `out`, given the other arguments.
pub(crate) fn illustrated(
    analysis: &Analysis,
    paths: &[PathBuf],
    focus: Focus,
    out: &Path,
) -> Report {
    let mut command = vec!["rooklab report".to_owned()];
    command.extend(paths.iter().map(shell_word));
    command.extend(focus.round.map(|round| format!("--epoch {round}")));
    command.extend(focus.set.map(|set| format!("--set {set}")));
    command.push(format!("--out {}", shell_word(out)));

    Report::new(analysis, &command.join(" "))
}

/// Prints a study's comparison and writes its `report.html`. Says whether it had any results.
pub(crate) fn compare_and_report(study: &Path, puzzles: Puzzles) -> anyhow::Result<bool> {
    let (paths, focus) = ([study.to_owned()], Focus::default());
    let analysis = match Analysis::of(&paths, focus, true, puzzles, &mut console::warn) {
        Err(Error::NothingToCompare(_)) => return Ok(false),
        result => result?,
    };
    console::print(document(&analysis).to_text())?;
    let out = study.join(REPORT);
    let mut page = Output::create_report(&out, [], puzzles)?;
    page.write_all(illustrated(&analysis, &paths, focus, &out).html.as_bytes())?;
    page.finish().map(|()| true)
}
