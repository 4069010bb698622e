//! `rooklab run`, and `rooklab slurm`, which the job scripts of `rooklab run --slurm` call.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread::available_parallelism;

use anyhow::{bail, ensure};
use clap::{Args, Subcommand};
use itertools::Itertools;

use super::compare::analyse;
use crate::harness::Error;
use crate::harness::compare::text::summary;
use crate::harness::compare::{Argument, Selection};
use crate::harness::console::{self, shell_path, signals, table};
use crate::harness::driver::{drive, show};
use crate::harness::files::{self, Text};
use crate::harness::flags::threads_flag;
use crate::harness::numbers::counted;
use crate::harness::output::Output;
use crate::harness::puzzle::Puzzle;
use crate::harness::report::Report;
use crate::harness::run::folder::is_run;
use crate::harness::run::{Goal, Request, Run, Total};
use crate::harness::settings::SOLVER;
use crate::harness::study::{
    Claim, Experiment, Found, Manifest, Plan, REPORT, carry_out, collect, slurm,
};
use crate::harness::writer::Writer;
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
    pub(crate) fn run(self, lab: &Lab, threads: Option<NonZeroUsize>) -> anyhow::Result<()> {
        let text = Text::read(&self.experiment, &mut console::warn)?;
        let experiment = Experiment::new(text, files::parent(&self.experiment), PUZZLES)?;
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
fn conclude<P: Puzzle>(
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

#[derive(Subcommand)]
pub(crate) enum Slurm {
    /// Resume one task's share of the runs
    Task(Task),
    /// Write the study's results
    Collect { study: PathBuf },
}

#[derive(Args)]
pub(crate) struct Task {
    study: PathBuf,
    submission: PathBuf,
    number: usize,
    /// The folder of the experiment file, for a stage whose runs are still to be made
    #[arg(long)]
    inputs: Option<PathBuf>,
    /// An outside solver that the runs may use
    #[arg(long, num_args = 2, value_names = ["COMMAND", "FOLDER"], allow_hyphen_values = true)]
    solver: Vec<String>,
}

impl Slurm {
    pub(crate) fn run(self, lab: &Lab) -> anyhow::Result<()> {
        // The node's other cores belong to other jobs.
        let cpus = std::env::var("SLURM_CPUS_PER_TASK").ok().and_then(|cpus| cpus.parse().ok());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cpus.unwrap_or(1)).build()?;
        let (Self::Task(Task { study, .. }) | Self::Collect { study }) = &self;
        let manifest = Manifest::read(study)?;
        let profile = manifest.puzzle(study, PUZZLES)?;
        pool.install(|| with_puzzle!(lab, profile, |puzzle| self.work(lab, puzzle, &manifest)))
    }

    fn work<P: Puzzle>(&self, lab: &Lab, puzzle: &P, manifest: &Manifest) -> anyhow::Result<()> {
        match self {
            Self::Task(task) => task.carry_out(puzzle, manifest),
            Self::Collect { study } => conclude::<P>(lab, study, manifest, None),
        }
    }
}

impl Task {
    fn carry_out<P: Puzzle>(&self, puzzle: &P, manifest: &Manifest) -> anyhow::Result<()> {
        let runs = slurm::runs_of_task(&self.submission, self.number)?;
        let mut new = runs.iter().map(|(run, _)| run.as_str()).collect_vec();
        new.retain(|run| !is_run(&self.study.join(run)));
        let plan = match &self.inputs {
            Some(inputs) if !new.is_empty() => {
                Some(Plan::recover(puzzle, manifest, &new, [&self.study, inputs])?)
            }
            _ => None,
        };

        signals::catch()?;
        let mut failures = 0;
        for (run, total) in runs.iter().take_while(|_| !signals::received()) {
            let made = match &plan {
                Some(plan) if new.contains(&run.as_str()) => make(plan, run),
                _ => Ok(()),
            };
            let folder = self.study.join(run);
            if let Err(error) = made.and_then(|()| self.resume(puzzle, &folder, *total)) {
                console::error(&error.to_string());
                failures += 1;
            }
        }
        ensure!(failures == 0, "{failures} of this task's runs failed; the causes are above");
        Ok(())
    }

    fn resume<P: Puzzle>(&self, puzzle: &P, folder: &Path, total: Total) -> Result<(), Error> {
        let mut request = Request { study: Some(self.study.clone()), ..Request::default() };
        // Where the folder has gone, a run with default settings must not take its place.
        let stored = Run::open(folder)?.record.spec.settings.remove(SOLVER);
        for (command, solver_folder) in self.solver.iter().tuples() {
            if stored.as_ref().and_then(toml::Value::as_str) == Some(command) {
                request.given.insert(SOLVER.to_owned(), command.as_str().into());
                request.solver_folder = solver_folder.into();
            }
        }
        let run = Writer::open(puzzle, folder, &request, Goal::total(total))?;
        let finished = drive(run, None, &signals::received, show(P::PROFILE, None))?;
        console::note(&finished.state(P::PROFILE, folder));
        Ok(())
    }
}

/// Makes the folder of the run of a later stage that is called `name`.
fn make<P: Puzzle>(plan: &Plan<P>, name: &str) -> Result<(), Error> {
    let changed = "its files have changed since the submission; repeat `rooklab run`";
    let run = plan.runs.iter().find(|run| run.folder == name);
    plan.prepare(run.ok_or_else(|| Error::unfit(&plan.folder.join(name), changed))?)
}
