//! `rooklab slurm`: what the job scripts of `rooklab run --slurm` call.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Subcommand;
use itertools::Itertools;

use super::run::conclude;
use crate::harness::console::progress::RunProgress;
use crate::harness::console::{self, signals};
use crate::harness::run::{Goal, RunSpec, Saved, Writer, drive, is_run, text};
use crate::harness::solver::Program;
use crate::harness::study::{Manifest, Plan, slurm};
use crate::harness::{Puzzle, Puzzles, puzzle_of};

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
                if let Some(inputs) = inputs {
                    start_stage(study, &manifest, &runs, inputs, puzzles)?;
                }
                let puzzle = puzzle_of(puzzles, manifest.profile(study, puzzles)?);
                resume(study, &runs, &programs(solver)?, puzzle, puzzles)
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

/// Makes those of `runs` that have no folder yet from their sources. One that cannot be made is
/// reported here, and fails when it is to be resumed.
fn start_stage(
    study: &Path,
    manifest: &Manifest,
    runs: &[slurm::TaskRun],
    inputs: &Path,
    puzzles: Puzzles,
) -> anyhow::Result<()> {
    let new =
        runs.iter().map(|(run, _)| &**run).filter(|run| !is_run(&study.join(run))).collect_vec();
    if new.is_empty() {
        return Ok(());
    }
    let plan = Plan::recover(manifest, &new, [study, inputs], puzzles)?;
    for folder in new {
        let made = match plan.runs.iter().find(|run| run.folder == folder) {
            Some(run) => plan.prepare(run, &mut console::warn).map_err(|error| error.to_string()),
            None => Err("its files have changed since the submission; repeat `rooklab run`".into()),
        };
        if let Err(cause) = made {
            console::error(&format!("{folder}: {cause}"));
        }
    }
    Ok(())
}

fn resume(
    study: &Path,
    runs: &[slurm::TaskRun],
    solvers: &[Program],
    puzzle: &dyn Puzzle,
    puzzles: Puzzles,
) -> anyhow::Result<()> {
    signals::catch()?;
    let config = &*puzzle.resumption();
    let mut failures = 0;
    for (run, total) in runs.iter().take_while(|_| !signals::received()) {
        let (folder, goal) = (study.join(run), Goal::total(*total));
        // Where the folder has gone, a run with default settings must not take its place.
        let solver = Saved::open(&folder, puzzles).and_then(|saved| saved.solver_among(solvers));
        let finished = solver.and_then(|solver| {
            let as_it_is = RunSpec { config, seed: None, from: Vec::new(), solver };
            let run = Writer::open(&folder, &as_it_is, goal, puzzles, &mut console::warn)?;
            drive(run, None, &signals::received, &mut RunProgress::new(puzzle.profile(), None))
        });
        match finished {
            Ok(finished) => console::note(&text::state(&finished, puzzle.profile(), &folder)),
            Err(error) => {
                failures += 1;
                console::error(&error.to_string());
            }
        }
    }
    ensure!(failures == 0, "{failures} of this task's runs failed");
    Ok(())
}
