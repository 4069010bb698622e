//! `rooklab slurm`: what the job scripts of `rooklab run --slurm` call.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Subcommand;
use itertools::Itertools;

use super::run::conclude;
use crate::harness::console::progress::show_run;
use crate::harness::console::{self, signals};
use crate::harness::run::{Config, Goal, RunSpec, Saved, Total, Writer, drive, is_run, text};
use crate::harness::solver::Program;
use crate::harness::study::{Manifest, Plan, slurm};
use crate::harness::{Error, Puzzles, puzzle_of};

#[derive(Subcommand)]
pub(crate) enum Slurm {
    /// Resume one task's share of the runs
    Task {
        study: PathBuf,
        submission: PathBuf,
        task: usize,
        /// The folder of the experiment file, for a stage whose runs are still to be made
        #[arg(long)]
        inputs: Option<PathBuf>,
        /// An outside solver that the runs may use
        #[arg(long, num_args = 3, value_names = ["COMMAND", "FOLDER", "TIMEOUT"])]
        solver: Vec<String>,
    },
    /// Write the study's results
    Collect { study: PathBuf },
}

impl Slurm {
    pub(crate) fn run(self, puzzles: Puzzles) -> anyhow::Result<()> {
        // The node's other cores belong to other jobs.
        let cpus = std::env::var("SLURM_CPUS_PER_TASK").ok().and_then(|cpus| cpus.parse().ok());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cpus.unwrap_or(1)).build()?;
        let (Self::Task { study, .. } | Self::Collect { study }) = &self;
        let manifest = Manifest::read(study)?;
        pool.install(|| match &self {
            Self::Task { submission, task, inputs, solver, .. } => {
                let runs = slurm::runs_of_task(submission, *task)?;
                let new = runs
                    .iter()
                    .map(|(run, _)| &**run)
                    .filter(|run| !is_run(&study.join(run)))
                    .collect_vec();
                let plan = inputs.as_deref().filter(|_| !new.is_empty());
                let plan = plan
                    .map(|inputs| Plan::recover(&manifest, &new, [study, inputs], puzzles))
                    .transpose()?;
                let config = puzzle_of(puzzles, manifest.profile(study, puzzles)?).resumption();
                Task { study, plan, config, solvers: programs(solver)?, puzzles }.carry_out(&runs)
            }
            Self::Collect { .. } => conclude(study, &manifest, None, puzzles),
        })
    }
}

fn programs(words: &[String]) -> anyhow::Result<Vec<Program>> {
    let program = |(command, folder, timeout): (&String, &String, &String)| {
        Ok(Program::new(command, folder.as_ref(), timeout.parse().map_err(anyhow::Error::msg)?)?)
    };
    words.iter().tuples().map(program).collect()
}

/// What one task of an array works with.
struct Task<'a> {
    study: &'a Path,
    /// Has the runs of a later stage that are still to be made.
    plan: Option<Plan>,
    config: Box<dyn Config>,
    solvers: Vec<Program>,
    puzzles: Puzzles,
}

impl Task<'_> {
    fn carry_out(&self, runs: &[slurm::TaskRun]) -> anyhow::Result<()> {
        signals::catch()?;
        let runs = runs.iter().take_while(|_| !signals::received());
        let failures = runs.filter_map(|(run, total)| self.resume(run, *total).err());
        let failures = failures.inspect(|error| console::error(&error.to_string())).count();
        ensure!(failures == 0, "{failures} of this task's runs failed; the causes are above");
        Ok(())
    }

    fn resume(&self, run: &str, total: Total) -> Result<(), Error> {
        let (folder, puzzle) = (self.study.join(run), self.config.profile());
        if let Some(plan) = self.plan.as_ref().filter(|_| !is_run(&folder)) {
            let changed = "its files have changed since the submission; repeat `rooklab run`";
            let run = plan.runs.iter().find(|planned| planned.folder == run);
            plan.prepare(run.ok_or_else(|| Error::unfit(&folder, changed))?)?;
        }
        // Where the folder has gone, a run with default settings must not take its place.
        let solver = self.solver_of(&Saved::open(&folder, self.puzzles)?)?;
        let as_it_is = RunSpec { config: &*self.config, seed: None, from: Vec::new(), solver };
        let goal = Goal::total(total);
        let run = Writer::open(&folder, &as_it_is, goal, self.puzzles)?.in_study(self.study);
        let finished = drive(run, None, &signals::received, show_run(puzzle, None))?;
        console::note(&text::state(&finished, puzzle, &folder));
        Ok(())
    }

    /// Fails unless the code of `run`, built in or not, is as it was at the submission.
    fn solver_of(&self, run: &Saved) -> Result<Option<Program>, Error> {
        let (job, solver) = (run.any_job()?.describe(), run.solver_among(&self.solvers));
        if let (Some(stored), None) = (job.solver(), solver) {
            return Err(Error::SolverNotGiven(stored.into()));
        }
        if !run.is_made_by(&job.revisions, solver) {
            let cause = "its code has been edited since the submission; repeat `rooklab run`";
            return Err(Error::unfit(run.path(), cause));
        }
        Ok(solver.cloned())
    }
}
