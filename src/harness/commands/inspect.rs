//! `rooklab inspect`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use crate::endgame::runs::TrainingJob;
use crate::endgame::views::{curve, experience};
use crate::harness::console;
use crate::harness::console::output::Output;
use crate::harness::console::table;
use crate::harness::run::text as run;
use crate::harness::run::{Job, Kind, Saved};
use crate::teams::runs::{EvolutionJob, front_csv};
use crate::teams::views::evolution;

/// Show what a run holds
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab inspect runs/endgame
  rooklab inspect runs/endgame --csv table.csv")]
pub(crate) struct Inspect {
    /// A run folder or its experience.bin; the run may be in progress
    run: PathBuf,
    /// Write its table of positions, or for teams its front; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Inspect {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let saved = Saved::open(&self.run)?;
        let mut csv =
            self.csv.as_ref().map(|path| Output::create(path, [&self.run])).transpose()?;
        let text = match saved.kind() {
            Kind::Endgame => self.endgame(&saved, csv.as_mut())?,
            Kind::Teams => teams(&saved, csv.as_mut())?,
        };
        if !csv.as_ref().is_some_and(Output::is_standard) {
            console::print_coloured(&text)?;
        }
        csv.map_or(Ok(()), Output::finish)
    }

    fn endgame(&self, saved: &Saved, csv: Option<&mut Output>) -> anyhow::Result<String> {
        let job: TrainingJob = saved.job()?;
        job.caveat()
            .iter()
            .for_each(|caveat| console::warn(format!("{}: {caveat}", self.run.display())));
        csv.map_or(Ok(()), |csv| experience::write_csv(job.training().experience(), csv))?;
        let facts =
            table::facts(run::facts(saved, &job).into_iter().chain(experience::facts(&job)));
        Ok(format!("{facts}\n{}", curve::curve(job.curve())))
    }
}

fn teams(saved: &Saved, csv: Option<&mut Output>) -> anyhow::Result<String> {
    let job: EvolutionJob = saved.job()?;
    csv.map_or(Ok(()), |csv| csv.write_all(&front_csv(job.evolution())))?;
    Ok(format!(
        "{}\n{}",
        table::facts(run::facts(saved, &job)),
        evolution::results(job.evolution())
    ))
}
