//! `rooklab solve`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;

use super::shared::console::{self, Stdout};
use super::shared::output::Output;
use super::shared::progress::Progress;
use super::shared::selection::SelectionFlags;
use super::shared::signals;
use crate::harness::endgame::{RESULTS, ResultRow};
use crate::render::endgame::summary::Summary;
use crate::render::endgame::text::GameText;

/// Search for mates, and print the games
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab solve --problem TR01
  rooklab solve problems.txt --experience runs/endgame --summary --csv results.csv
  rooklab solve --fen 'k7/7R/4K3/8/8/8/8/8 w' --defender perfect")]
pub(super) struct Solve {
    /// Print only the summary table
    #[arg(long)]
    summary: bool,
    /// Write a row for each problem; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a hard copy of the games
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionFlags,
}

impl Solve {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let selection = self.selection.resolve()?;
        let examiner = selection.examiner()?;
        signals::catch()?;
        let inputs = || self.selection.inputs();
        let mut csv = self
            .csv
            .as_ref()
            .map(|path| Output::create(path, inputs().chain(&self.out)))
            .transpose()?;
        let mut copy = self.out.as_ref().map(|path| Output::create(path, inputs())).transpose()?;
        let prints = !csv.iter().chain(&copy).any(Output::is_standard);
        let writes_files = csv.iter().chain(&copy).any(|output| !output.is_standard());

        let (epoch, set) = selection.epoch_and_set();
        let mut rows =
            csv.as_mut().map(|out| csv::WriterBuilder::new().has_headers(false).from_writer(out));
        rows.iter_mut().try_for_each(|rows| rows.write_record(RESULTS.header.split(',')))?;
        let mut summary = Summary::default();
        let mut progress = Progress::new();
        let (mut done, total) = (0, selection.problems.len());
        for batch in selection.problems.chunks(examiner.batch_size()) {
            let Some(attempts) = examiner.attempt(batch, &signals::received) else {
                bail!("stopped; no file was written");
            };
            for attempt in &attempts {
                summary.add(attempt);
                rows.iter_mut()
                    .try_for_each(|rows| rows.serialize(ResultRow::new(epoch, set, attempt)))?;
                copy.iter_mut().try_for_each(|copy| write!(copy, "{}", GameText(attempt)))?;
            }
            if prints && !self.summary {
                progress.suspend(|| {
                    attempts.iter().try_for_each(|attempt| console::print(GameText(attempt)))
                })?;
            }
            if Stdout::is_closed() && !writes_files {
                return Ok(());
            }
            done += batch.len();
            progress.show(done as f64 / total as f64, || format!("{done}/{total} problems"));
        }
        drop(progress);

        rows.map_or(Ok(()), |mut rows| rows.flush())?;
        copy.iter_mut().try_for_each(|copy| write!(copy, "{summary}"))?;
        csv.into_iter().chain(copy).try_for_each(Output::finish)?;
        if prints {
            console::print(summary)?;
        }
        Ok(())
    }
}
