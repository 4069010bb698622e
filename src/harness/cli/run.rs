//! `rooklab run`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread::available_parallelism;

use anyhow::bail;
use clap::Args;
use itertools::Itertools;

use super::publish::compare_and_report;
use super::run_flags::threads_flag;
use crate::harness::Puzzles;
use crate::harness::console::table::table;
use crate::harness::console::{self, shell_path, signals};
use crate::harness::files::{self, Text};
use crate::harness::numbers::counted;
use crate::harness::study::{Claim, Experiment, Manifest, Plan, carry_out, collect, slurm};
use crate::input::printable;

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
    pub(crate) fn run(self, threads: Option<NonZeroUsize>, puzzles: Puzzles) -> anyhow::Result<()> {
        let text = Text::read(&self.experiment, &mut console::warn)?;
        let experiment = &Experiment::new(text, files::parent(&self.experiment), puzzles)?;
        let name = self.experiment.file_stem().unwrap_or_default();
        let folder = self.out.clone().unwrap_or_else(|| Path::new("runs").join(name));
        let plan = Plan::new(experiment, &folder, puzzles, &mut console::warn)?;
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

        let Self { jobs, tasks, .. } = self;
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
        conclude(&folder, &manifest, failure, puzzles)
    }
}

/// Each run of `plan`, and how far it has come.
fn plan_table(plan: &Plan) -> String {
    let rows = plan.runs.iter().map(|run| {
        let state = match plan.progress(run) {
            Ok(Some(job)) if job.has_failed() => "failed".to_owned(),
            Ok(Some(job)) if run.total.is_reached(&job) => "finished".to_owned(),
            Ok(job) => (job.and_then(|job| job.completed))
                .map_or_else(|| "new".to_owned(), |completed| format!("at {completed}")),
            Err(_) => "unreadable".to_owned(),
        };
        let total = match run.total.as_flag(plan.puzzle) {
            (unit, total) if unit == plan.puzzle.rounds => total.to_string(),
            (unit, total) => format!("{total} {unit}"),
        };
        vec![run.label().to_owned(), run.folder.clone(), state, run.seed.to_string(), total]
    });
    let table = table(&["cell", "folder", "state", "seed", plan.puzzle.rounds], 3, rows);
    let runs = counted(plan.runs.len() as u64, "runs");
    format!("{table}\n{runs} in {}\n", printable(&plan.folder.to_string_lossy()))
}

/// Writes the study's CSV and report and prints its comparison, from the runs that are finished.
/// `failure` is the first that this command has met, which the comparison would scroll away.
pub(super) fn conclude(
    folder: &Path,
    manifest: &Manifest,
    failure: Option<String>,
    puzzles: Puzzles,
) -> anyhow::Result<()> {
    let left_out = collect(folder, manifest, puzzles)?;
    if compare_and_report(folder, puzzles)? {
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
