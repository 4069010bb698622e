//! `rooklab run`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread::available_parallelism;

use anyhow::bail;
use clap::Args;

use crate::endgame::runs::TrainingJob;
use crate::harness::commands::conclude;
use crate::harness::console;
use crate::harness::console::progress::StudyProgress;
use crate::harness::console::signals;
use crate::harness::numbers::counted;
use crate::harness::run::Kind;
use crate::harness::run::text::shell_word;
use crate::harness::study::text::{plan_table, submitted};
use crate::harness::study::{Experiment, Plan, Subject, Workers, claim, slurm};
use crate::teams::runs::EvolutionJob;

/// Run the study that an experiment file describes, and compare its cells
#[derive(Args)]
#[command(after_help = "\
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
    pub(crate) fn run(self, threads: Option<NonZeroUsize>) -> anyhow::Result<()> {
        let experiment = Experiment::read(&self.experiment, &mut console::warn)?;
        match experiment.problem {
            Kind::Endgame => self.study::<TrainingJob>(&experiment, threads),
            Kind::Teams => self.study::<EvolutionJob>(&experiment, threads),
        }
    }

    fn study<J: Subject>(
        &self,
        experiment: &Experiment,
        threads: Option<NonZeroUsize>,
    ) -> anyhow::Result<()> {
        let plan = Plan::<J>::new(experiment, &mut console::warn)?;
        let name = self.experiment.file_stem().unwrap_or_default();
        let folder = self.out.clone().unwrap_or_else(|| Path::new("runs").join(name));
        if self.dry_run {
            return Ok(console::print(plan_table(&plan, &folder))?);
        }
        if self.slurm {
            slurm::check_available()?;
        }
        let command =
            format!("rooklab run {} --out {}", shell_word(&self.experiment), shell_word(&folder));
        let manifest = plan.manifest(experiment, name.display().to_string(), command);
        let _lock = claim(&folder, &manifest)?;
        signals::catch()?;

        if !self.slurm {
            self.carry_out(&plan, &folder, threads)?;
        } else if self.submit(&plan, &folder)? {
            return Ok(());
        }
        conclude::conclude::<J>(&folder, &manifest)
    }

    fn carry_out<J: Subject>(
        &self,
        plan: &Plan<J>,
        folder: &Path,
        threads: Option<NonZeroUsize>,
    ) -> anyhow::Result<()> {
        let threads_per_job = threads.unwrap_or(NonZeroUsize::MIN);
        let cores = available_parallelism().map_or(1, NonZeroUsize::get);
        let jobs =
            self.jobs.or(NonZeroUsize::new(cores / threads_per_job)).unwrap_or(NonZeroUsize::MIN);
        let mut progress = StudyProgress::new(&plan.runs);
        Workers { jobs, threads_per_job }.carry_out(
            &plan.runs,
            folder,
            &signals::received,
            |event| progress.hear(event),
        )?;
        let outcome = progress.finish();
        if signals::received() {
            bail!("stopped and saved; {outcome}. Repeat the command to continue.");
        }
        console::note(&format!("{}: {outcome}.\n", counted(plan.runs.len() as u64, "runs")));
        Ok(())
    }

    /// Returns whether there was anything left to submit.
    fn submit<J: Subject>(&self, plan: &Plan<J>, folder: &Path) -> anyhow::Result<bool> {
        let mut errands = Vec::new();
        for run in &plan.runs {
            if signals::received() {
                bail!("stopped; nothing was submitted");
            }
            match run.prepare(folder) {
                Ok(is_finished) => {
                    errands.extend((!is_finished).then(|| (run.folder.clone(), run.total)));
                }
                Err(error) => console::warn(format!("left out: {error}")),
            }
        }
        if errands.is_empty() {
            return Ok(false);
        }
        let program = std::env::current_exe()?;
        let options = slurm::Options {
            program: &program,
            most_tasks: self.tasks,
            tasks_at_a_time: self.jobs,
            sbatch: &self.sbatch,
        };
        console::print(submitted(
            &slurm::submit(folder, &errands, &options)?,
            errands.len(),
            folder,
        ))?;
        Ok(true)
    }
}
