//! `rooklab slurm`: what the job scripts of `rooklab run --slurm` call.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::{Args, Subcommand};
use itertools::Itertools;

use super::run::conclude;
use crate::harness::Error;
use crate::harness::console::{self, signals};
use crate::harness::driver::{drive, show};
use crate::harness::puzzle::Puzzle;
use crate::harness::run::folder::is_run;
use crate::harness::run::{Goal, Request, Run, Total};
use crate::harness::settings::SOLVER;
use crate::harness::study::{Manifest, Plan, slurm};
use crate::harness::writer::Writer;
use crate::lab::{Lab, PUZZLES, with_puzzle};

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
        let new = runs
            .iter()
            .map(|(run, _)| &**run)
            .filter(|run| !is_run(&self.study.join(run)))
            .collect_vec();
        let inputs = self.inputs.as_deref().filter(|_| !new.is_empty());
        let plan = inputs
            .map(|inputs| Plan::recover(puzzle, manifest, &new, [&self.study, inputs]))
            .transpose()?;

        signals::catch()?;
        let mut failures = 0;
        for (run, total) in runs.iter().take_while(|_| !signals::received()) {
            let made = plan
                .as_ref()
                .filter(|_| new.contains(&&**run))
                .map_or(Ok(()), |plan| make(plan, run));
            if let Err(error) =
                made.and_then(|()| self.resume(puzzle, &self.study.join(run), *total))
            {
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
