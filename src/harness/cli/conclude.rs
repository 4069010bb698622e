//! The end of a study, on this machine or in Slurm's collecting job.

use std::path::Path;

use anyhow::bail;
use itertools::Itertools;

use crate::harness::Puzzles;
use crate::harness::cli::publish::compare_and_report;
use crate::harness::console;
use crate::harness::numbers::counted;
use crate::harness::study::{Manifest, collect};

const MOST_LISTED: usize = 10;

/// Writes the study's CSV and report and prints its comparison, from the runs that are finished.
/// `failure` is the first that this command has met, which the comparison would scroll away.
pub(crate) fn conclude(
    folder: &Path,
    manifest: &Manifest,
    failure: Option<String>,
    puzzles: Puzzles,
) -> anyhow::Result<()> {
    let left_out = collect(folder, manifest, puzzles, &mut console::warn)?;
    if compare_and_report(folder, puzzles)? {
        console::note(&format!("\nWrote study.csv and report.html in {}.", folder.display()));
    }
    if left_out.is_empty() {
        return Ok(());
    }
    let runs = counted(left_out.len() as u64, "runs");
    let causes = left_out.into_iter().take(MOST_LISTED).chain(failure).join("\n");
    bail!(
        "the results lack all or part of {runs}; repeat the command once that is mended\n{causes}"
    );
}
