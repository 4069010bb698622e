//! `rooklab inspect`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use clap::{ArgMatches, Args};

use crate::harness::console;
use crate::harness::console::output::{Output, headed_like};
use crate::harness::files::is_standard;
use crate::harness::run::Saved;
use crate::harness::{Inspection, Puzzles, puzzle_of};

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
}

impl Inspect {
    pub(crate) fn run(self, flags: &ArgMatches, puzzles: Puzzles) -> anyhow::Result<()> {
        let saved = Saved::open(&self.run, puzzles)?;
        let own = saved.profile();
        for other in puzzles.iter().filter(|puzzle| puzzle.profile().tag != own.tag) {
            let mut given = other.inspect_flags().into_iter();
            if let Some(flag) = given.find(|flag| flags.contains_id(flag.get_id().as_str())) {
                let (flag, run, command) =
                    (flag.get_id(), self.run.display(), other.profile().command);
                let own = own.command;
                bail!(
                    "--{flag} is for runs of `{command}`, and {run} was made by `{own}`; leave it out"
                );
            }
        }
        let mut rows = Vec::new();
        let csv = self.csv.as_ref().map(|_| &mut rows as &mut dyn Write);
        let text =
            puzzle_of(puzzles, own).inspect(Inspection { saved: &saved, csv, flags, puzzles })?;
        if let Some(path) = &self.csv {
            let mut out = Output::create(path, headed_like(&rows), [&self.run], puzzles)?;
            out.write_all(&rows)?;
            out.finish()?;
        }
        if !self.csv.as_deref().is_some_and(is_standard) {
            console::print_coloured(&text)?;
        }
        Ok(())
    }
}
