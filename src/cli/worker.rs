//! `rooklab worker`, which does a study's work in other processes: those of Slurm's jobs, and those
//! that keep the runs of Python code apart.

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
use crate::harness::settings::{SOLVER, naming_code};
use crate::harness::study::{Manifest, Plan, apart, slurm};
use crate::harness::writer::Writer;
use crate::lab::{Lab, PUZZLES, with_puzzle};

#[derive(Subcommand)]
pub(crate) enum Worker {
    /// Resume one run, until standard input ends
    Run {
        #[command(flatten)]
        study: Study,
        run: PathBuf,
        rounds: u32,
        effort: u64,
    },
    /// Resume a Slurm task's share of the runs
    Task {
        #[command(flatten)]
        study: Study,
        submission: PathBuf,
        number: usize,
        /// The folder of the experiment file, for a stage whose runs are still to be made
        #[arg(long)]
        inputs: Option<PathBuf>,
    },
    /// Write the study's results
    Collect(Study),
}

#[derive(Args)]
pub(crate) struct Study {
    folder: PathBuf,
    /// A setting that names code which the runs may use
    #[arg(long, num_args = 3, value_names = ["KEY", "VALUE", "FOLDER"], allow_hyphen_values = true)]
    code: Vec<String>,
}

impl Worker {
    /// The other cores of a cluster's node belong to other jobs.
    pub(crate) fn threads() -> usize {
        std::env::var("SLURM_CPUS_PER_TASK").ok().and_then(|cpus| cpus.parse().ok()).unwrap_or(1)
    }

    pub(crate) fn run(self, lab: &mut Lab) -> anyhow::Result<()> {
        let (Self::Run { study, .. } | Self::Task { study, .. } | Self::Collect(study)) = &self;
        let manifest = Manifest::read(&study.folder)?;
        let profile = manifest.puzzle(&study.folder, PUZZLES)?;
        // A task needs them only to make the runs of a later stage.
        if matches!(self, Self::Run { .. } | Self::Task { inputs: Some(_), .. }) {
            study.code().try_for_each(|(key, value, folder)| lab.import(key, &value, folder))?;
        }
        with_puzzle!(lab, profile, |puzzle| self.work(lab, puzzle, &manifest))
    }

    fn work<P: Puzzle>(&self, lab: &Lab, puzzle: &P, manifest: &Manifest) -> anyhow::Result<()> {
        match self {
            Self::Run { study, run, rounds, effort } => {
                signals::catch()?;
                apart::stop_with_study();
                let total = Total { rounds: *rounds, effort: *effort };
                let run = study.open(puzzle, &study.folder.join(run), total)?;
                drive(run, None, &signals::received, |_, _| {})?;
                Ok(())
            }
            Self::Task { study, submission, number, inputs } => {
                let runs = slurm::runs_of_task(submission, *number)?;
                study.carry_out(puzzle, manifest, &runs, inputs.as_deref())
            }
            Self::Collect(study) => conclude::<P>(lab, &study.folder, manifest, None),
        }
    }
}

impl Study {
    fn carry_out<P: Puzzle>(
        &self,
        puzzle: &P,
        manifest: &Manifest,
        runs: &[slurm::TaskRun],
        inputs: Option<&Path>,
    ) -> anyhow::Result<()> {
        let mut new = runs.iter().map(|(run, _)| run.as_str()).collect_vec();
        new.retain(|run| !is_run(&self.folder.join(run)));
        let plan = match inputs {
            Some(inputs) if !new.is_empty() => {
                Some(Plan::recover(puzzle, manifest, &new, [&self.folder, inputs])?)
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
            if let Err(error) = made.and_then(|()| self.resume(puzzle, run, *total)) {
                console::error(&error.to_string());
                failures += 1;
            }
        }
        ensure!(failures == 0, "{failures} of this task's runs failed; the causes are above");
        Ok(())
    }

    fn code(&self) -> impl Iterator<Item = (&str, String, &Path)> {
        self.code
            .iter()
            .tuples()
            .map(|(key, value, folder)| (&**key, value.clone(), folder.as_ref()))
    }

    fn resume<P: Puzzle>(&self, puzzle: &P, run: &str, total: Total) -> Result<(), Error> {
        let folder = self.folder.join(run);
        let settings = Run::open(&folder)?.record.spec.settings;
        if apart::is_needed(&settings) {
            let is_used =
                |key, value: &String| naming_code(&settings).contains(&(key, value.clone()));
            let code = self.code().filter(|(key, value, _)| is_used(key, value));
            let threads = rayon::current_num_threads();
            return apart::drive(&self.folder, (run, total), code, threads, &signals::received)
                .map(drop);
        }
        let run = self.open(puzzle, &folder, total)?;
        let finished = drive(run, None, &signals::received, show(P::PROFILE, None))?;
        console::note(&finished.state(P::PROFILE, &folder));
        Ok(())
    }

    fn open<P: Puzzle>(
        &self,
        puzzle: &P,
        folder: &Path,
        total: Total,
    ) -> Result<Writer<P::Job>, Error> {
        let mut request = Request { study: Some(self.folder.clone()), ..Request::default() };
        // Where the folder has gone, a run with default settings must not take its place.
        let stored = Run::open(folder)?.record.spec.settings.remove(SOLVER);
        for (key, command, solver_folder) in self.code() {
            if key == SOLVER && stored.as_ref().and_then(toml::Value::as_str) == Some(&command) {
                request.given.insert(SOLVER.to_owned(), command.into());
                request.solver_folder = solver_folder.into();
            }
        }
        Writer::open(puzzle, folder, &request, Goal::total(total))
    }
}

/// Makes the folder of the run of a later stage that is called `name`.
fn make<P: Puzzle>(plan: &Plan<P>, name: &str) -> Result<(), Error> {
    let changed = "its files have changed since the submission; repeat `rooklab run`";
    let run = plan.runs.iter().find(|run| run.folder == name);
    plan.prepare(run.ok_or_else(|| Error::unfit(&plan.folder.join(name), changed))?)
}
