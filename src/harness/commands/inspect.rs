//! `rooklab inspect`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use crate::harness::console::{self, output::Output};
use crate::harness::run::Saved;
use crate::harness::{Inspection, Puzzles};

/// Show what a run holds
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab inspect runs/first
  rooklab inspect runs/first --csv table.csv")]
pub(crate) struct Inspect {
    /// A run folder or its experience.bin; the run may be in progress
    run: PathBuf,
    /// Write what it holds: a table of positions, or a front; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Inspect {
    pub(crate) fn run(self, puzzles: Puzzles) -> anyhow::Result<()> {
        let saved = Saved::open(&self.run, puzzles)?;
        let mut csv =
            self.csv.as_ref().map(|path| Output::create(path, [&self.run], puzzles)).transpose()?;
        let rows = csv.as_mut().map(|csv| csv as &mut dyn Write);
        let text = saved.puzzle().inspect(Inspection { saved: &saved, csv: rows })?;
        if !csv.as_ref().is_some_and(Output::is_standard) {
            console::print_coloured(&text)?;
        }
        csv.map_or(Ok(()), Output::finish)
    }
}
