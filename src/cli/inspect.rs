//! `rooklab inspect`.

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;

use crate::endgame::commands::InspectFlags;
use crate::harness::console;
use crate::harness::files::is_standard;
use crate::harness::output::{Output, headed_like};
use crate::harness::puzzle::Puzzle;
use crate::harness::run::Run;
use crate::lab::{Lab, PUZZLES};
use crate::teams::{self, Teams};

/// Show a run's settings, its cost and what it has learnt
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab inspect runs/first
  rooklab inspect runs/first --csv table.csv")]
pub(crate) struct Inspect {
    /// A run folder or its experience.bin; the run may be in progress
    run: PathBuf,
    /// Write the run's table of positions, or its front of boards; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    endgame: InspectFlags,
}

impl Inspect {
    pub(crate) fn run(self, lab: &Lab) -> anyhow::Result<()> {
        let (run, mut rows) = (Run::open(&self.run)?, Vec::new());
        let csv = self.csv.is_some().then_some(&mut rows);
        let text = if run.puzzle(PUZZLES)?.name == Teams::PROFILE.name {
            ensure!(
                self.endgame.fen.is_none(),
                "--fen is for runs of `rooklab train`, and {} was made by `rooklab teams evolve`; leave it out",
                self.run.display()
            );
            teams::commands::inspect(&run, csv)?
        } else {
            self.endgame.inspect(&lab.endgame.registry, &run, csv)?
        };
        if let Some(path) = &self.csv {
            Output::create(path, headed_like(&rows), [&self.run])?.finish_with(&rows)?;
        }
        if !self.csv.as_deref().is_some_and(is_standard) {
            console::print_coloured(&text)?;
        }
        Ok(())
    }
}
