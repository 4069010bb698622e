//! `rooklab run`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread::available_parallelism;

use anyhow::bail;
use clap::Args;
use itertools::Itertools;

use super::compare::analyse;
use crate::harness::Error;
use crate::harness::compare::text::summary;
use crate::harness::compare::{Argument, Selection};
use crate::harness::console::{self, shell_path, signals, table};
use crate::harness::files::{self, Text};
use crate::harness::flags::threads_flag;
use crate::harness::numbers::counted;
use crate::harness::output::Output;
use crate::harness::puzzle::Puzzle;
use crate::harness::report::Report;
use crate::harness::study::{
    Claim, Experiment, Found, Manifest, Plan, REPORT, carry_out, collect, slurm,
};
use crate::input::printable;
use crate::lab::{Lab, PUZZLES, with_puzzle};

/// The most failed runs that a study's last message names.
const MOST_LISTED: usize = 10;

/// Run every combination of settings in an experiment file, and compare the results
#[derive(Args)]
#[command(arg = threads_flag().help("How many threads each run uses [default: 1]"), after_help = "\
Examples:
  rooklab examples
  rooklab run experiments/quickstart.toml
  rooklab run experiments/transfer.toml --slurm -- --partition=short --time=10")]
pub(crate) struct RunStudy {
    /// The experiment file
    experiment: PathBuf,
    /// The study's folder; a study that is already there continues [default: runs/NAME for NAME.toml]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many runs work at once, each on one thread unless --threads is given [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Check the file and list the runs, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// Submit the study as a Slurm job array
    #[arg(long)]
    slurm: bool,
    /// Share the runs among at most N Slurm tasks [default: the cluster's limit]
    #[arg(long, value_name = "N", requires = "slurm")]
    tasks: Option<NonZeroUsize>,
    /// Options for sbatch, such as --partition=short
    #[arg(last = true, value_name = "SBATCH_OPTIONS", requires = "slurm")]
    sbatch: Vec<OsString>,
}

impl RunStudy {
    pub(crate) fn run(self, lab: &mut Lab, threads: Option<NonZeroUsize>) -> anyhow::Result<()> {
        let text = Text::read(&self.experiment, &mut console::warn)?;
        let experiment = Experiment::new(text, files::parent(&self.experiment), PUZZLES)?;
        experiment.import(|key, value, folder| lab.import(key, value, folder))?;
        with_puzzle!(lab, experiment.puzzle, |puzzle| self.study(lab, puzzle, &experiment, threads))
    }

    fn study<P: Puzzle>(
        &self,
        lab: &Lab,
        puzzle: &P,
        experiment: &Experiment,
        threads: Option<NonZeroUsize>,
    ) -> anyhow::Result<()> {
        let name = self.experiment.file_stem().unwrap_or_default();
        let folder = self.out.clone().unwrap_or_else(|| Path::new("runs").join(name));
        let plan = Plan::new(puzzle, experiment, &folder, &mut console::warn)?;
        if self.dry_run {
            return Ok(console::print(plan_table(&plan))?);
        }
        if self.slurm {
            slurm::check_available()?;
        }
        let command =
            format!("rooklab run {} --out {}", shell_path(&self.experiment), shell_path(&folder));
        let manifest = plan.manifest(experiment, name.display().to_string(), command);
        let claim = Claim::take(&folder)?;
        if self.slurm
            && let Some(job) = slurm::queued_array(&folder)?
        {
            if claim.earlier.is_none_or(|earlier| earlier.cells != manifest.cells) {
                bail!(
                    "job {job} is still at work on this study, from before its file or code changed\n\
                     wait for it or end it with `scancel`, and then repeat this command"
                );
            }
            return Ok(console::print(format!(
                "Job {job} is still queued; nothing was submitted.\n"
            ))?);
        }
        claim.declare(&manifest)?;
        plan.pin_sources()?;
        signals::catch()?;

        let Self { jobs, tasks, .. } = *self;
        let mut failure = None;
        if !self.slurm {
            let threads = threads.map_or(1, NonZeroUsize::get);
            let cores = available_parallelism().map_or(1, NonZeroUsize::get);
            let jobs = jobs.map_or((cores / threads).max(1), NonZeroUsize::get);
            let tally = carry_out(&plan, jobs, threads)?;
            if signals::received() {
                bail!("the study is stopped and saved ({tally}); repeat the command to continue");
            }
            console::note(&format!("{}: {tally}.\n", counted(plan.runs.len() as u64, "runs")));
            failure = tally.failures.into_iter().next();
        } else if slurm::submit(&plan, slurm::Limits { tasks, jobs, threads }, &self.sbatch)? {
            return Ok(());
        }
        conclude::<P>(lab, &folder, &manifest, failure)
    }
}

/// Each run of `plan`, and how far it has come.
fn plan_table<P: Puzzle>(plan: &Plan<P>) -> String {
    let rows = plan.runs.iter().map(|run| {
        let state = match &run.found {
            Found::Nothing => "new".to_owned(),
            Found::Unreadable => "unreadable".to_owned(),
            Found::Run(record) if record.progress.has_failed() => "failed".to_owned(),
            Found::Run(_) if run.finished().is_some() => "finished".to_owned(),
            Found::Run(record) => {
                record.progress.completed.map_or_else(|| "new".to_owned(), |it| format!("at {it}"))
            }
        };
        let total = match run.total.as_flag(P::PROFILE) {
            (unit, total) if unit == P::PROFILE.rounds => total.to_string(),
            (unit, total) => format!("{total} {unit}"),
        };
        vec![run.label.clone(), run.folder.clone(), state, run.seed.to_string(), total]
    });
    let table = table(&["cell", "folder", "state", "seed", P::PROFILE.rounds], 3, rows);
    let runs = counted(plan.runs.len() as u64, "runs");
    format!("{table}\n{runs} in {}\n", printable(&plan.folder.to_string_lossy()))
}

/// Writes the study's CSV and report and prints its comparison, from the runs that are finished.
/// `failure` is the first that this command has met, which the comparison would scroll away.
pub(super) fn conclude<P: Puzzle>(
    lab: &Lab,
    folder: &Path,
    manifest: &Manifest,
    failure: Option<String>,
) -> anyhow::Result<()> {
    let left_out = collect::<P>(folder, manifest)?;
    if compare_and_report(lab, folder)? {
        console::note(&format!("\nWrote study.csv and report.html in {}.", folder.display()));
    }
    if left_out.is_empty() {
        return Ok(());
    }
    let runs = counted(left_out.len() as u64, "runs");
    let causes = left_out.into_iter().take(MOST_LISTED).chain(failure).join("\n");
    bail!(
        "the results lack all or part of {runs}\n{causes}\nonce that is mended, repeat `rooklab run`; it skips what is finished"
    );
}

/// Prints a study's comparison and writes its `report.html`. Says whether it had any results.
fn compare_and_report(lab: &Lab, study: &Path) -> anyhow::Result<bool> {
    let selection = Selection { arguments: vec![Argument::of(study)], ..Selection::default() };
    let analysis = match analyse(lab, &selection, true) {
        Err(Error::NothingToCompare(_)) => return Ok(false),
        result => result?,
    };
    console::print(summary(&analysis).to_text())?;
    let page = Output::create(&study.join(REPORT), Report::begins, [])?;
    page.finish_with(Report::new(&analysis).html)?;
    Ok(true)
}
