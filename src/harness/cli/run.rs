//! `rooklab run`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread::available_parallelism;

use anyhow::bail;
use clap::Args;
use itertools::Itertools;

use crate::harness::Puzzles;
use crate::harness::cli::conclude::conclude;
use crate::harness::cli::threads_flag;
use crate::harness::console;
use crate::harness::console::progress::StudyProgress;
use crate::harness::console::shell_path;
use crate::harness::console::signals;
use crate::harness::numbers::counted;
use crate::harness::study::text::{plan_table, submitted};
use crate::harness::study::{Claim, Experiment, Plan, Workers, slurm};

/// Run the study that an experiment file describes, and compare its cells
#[derive(Args)]
#[command(arg = threads_flag(), after_help = "\
Examples:
  rooklab examples
  rooklab run experiments/quickstart.toml
  rooklab run experiments/transfer.toml --slurm -- --partition=short --time=10")]
pub(crate) struct RunStudy {
    /// The experiment file
    experiment: PathBuf,
    /// The study's folder, new or to continue [default: runs/NAME, after the file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The runs at a time, each on one thread unless --threads is given [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Check the file and list the runs, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// Submit the study as a Slurm job array
    #[arg(long)]
    slurm: bool,
    /// The most tasks in the array; they share the runs [default: the cluster's limit]
    #[arg(long, value_name = "N", requires = "slurm")]
    tasks: Option<NonZeroUsize>,
    /// Your own options for sbatch
    #[arg(last = true, value_name = "SBATCH_OPTIONS", requires = "slurm")]
    sbatch: Vec<OsString>,
}

impl RunStudy {
    pub(crate) fn run(self, threads: Option<NonZeroUsize>, puzzles: Puzzles) -> anyhow::Result<()> {
        let experiment = &Experiment::read(&self.experiment, puzzles, &mut console::warn)?;
        let plan = experiment.puzzle.plan(experiment, &mut console::warn)?;
        let name = self.experiment.file_stem().unwrap_or_default();
        let folder = self.out.clone().unwrap_or_else(|| Path::new("runs").join(name));
        if self.dry_run {
            return Ok(console::print(plan_table(&plan, &folder, puzzles))?);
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
                    "job {job} is still at work on this study as it was; wait for it, or cancel it"
                );
            }
            return Ok(console::print(format!(
                "Job {job} is still queued; nothing was submitted.\n"
            ))?);
        }
        claim.declare(&manifest, &mut console::warn)?;
        signals::catch()?;

        let mut failure = None;
        if !self.slurm {
            failure = self.carry_out(&plan, &folder, threads, puzzles)?;
        } else if self.submit(&plan, &folder, threads, puzzles)? {
            return Ok(());
        }
        conclude(&folder, &manifest, failure, puzzles)
    }

    /// Returns the first failure of a run.
    fn carry_out(
        &self,
        plan: &Plan,
        folder: &Path,
        threads: Option<NonZeroUsize>,
        puzzles: Puzzles,
    ) -> anyhow::Result<Option<String>> {
        let threads_per_job = threads.unwrap_or(NonZeroUsize::MIN);
        let cores = available_parallelism().map_or(1, NonZeroUsize::get);
        let jobs =
            self.jobs.or(NonZeroUsize::new(cores / threads_per_job)).unwrap_or(NonZeroUsize::MIN);
        let mut progress = StudyProgress::new(&plan.runs);
        Workers { jobs, threads_per_job }.carry_out(
            &plan.runs,
            folder,
            puzzles,
            &signals::received,
            |event| progress.hear(event),
        )?;
        let failure = progress.first_failure.take();
        let outcome = progress.finish();
        if signals::received() {
            bail!("stopped and saved; {outcome}. Repeat the command to continue.");
        }
        console::note(&format!("{}: {outcome}.\n", counted(plan.runs.len() as u64, "runs")));
        Ok(failure)
    }

    /// Returns whether there was anything left to submit.
    fn submit(
        &self,
        plan: &Plan,
        folder: &Path,
        threads: Option<NonZeroUsize>,
        puzzles: Puzzles,
    ) -> anyhow::Result<bool> {
        let mut unfinished = Vec::new();
        for run in &plan.runs {
            if signals::received() {
                bail!("stopped; nothing was submitted");
            }
            match run.prepare(folder, puzzles) {
                Ok(is_finished) => {
                    unfinished.extend((!is_finished).then(|| (run.folder.clone(), run.total)));
                }
                Err(error) => console::warn(format!("left out: {error}")),
            }
        }
        if unfinished.is_empty() {
            return Ok(false);
        }
        let program = std::env::current_exe()?;
        let solvers = plan.runs.iter().filter_map(|run| run.solver.as_ref());
        let options = slurm::Options {
            program: &program,
            most_tasks: self.tasks,
            tasks_at_a_time: self.jobs,
            threads,
            solvers: solvers.unique_by(|it| (&it.command, it.timeout)).collect(),
            sbatch: &self.sbatch,
        };
        let submission = slurm::submit(folder, &unfinished, &options)?;
        console::print(submitted(&submission, unfinished.len(), folder))?;
        if submission.success == Some(false) {
            bail!("job {} failed; see its collect.log", submission.collecting_job);
        }
        Ok(true)
    }
}
