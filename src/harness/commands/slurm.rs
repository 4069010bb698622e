//! `rooklab slurm`: what the job scripts of `rooklab run --slurm` call.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Subcommand;

use crate::endgame::runs::TrainingJob;
use crate::harness::commands::conclude;
use crate::harness::console;
use crate::harness::console::progress::RunProgress;
use crate::harness::console::signals;
use crate::harness::run::{Goal, Kind, Request, Saved, drive};
use crate::harness::study::{Manifest, Subject, slurm};
use crate::teams::runs::EvolutionJob;

#[derive(Subcommand)]
pub(crate) enum Slurm {
    /// Resume one task's share of the runs
    Task { study: PathBuf, submission: PathBuf, task: usize },
    /// Write the study's results
    Collect { study: PathBuf },
}

impl Slurm {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        // The node's other cores belong to other jobs.
        let cpus = std::env::var("SLURM_CPUS_PER_TASK").ok().and_then(|cpus| cpus.parse().ok());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cpus.unwrap_or(1)).build()?;
        let (Self::Task { study, .. } | Self::Collect { study }) = &self;
        let manifest = Manifest::read(study)?;
        pool.install(|| match manifest.problem {
            Kind::Endgame => self.step::<TrainingJob>(&manifest),
            Kind::Teams => self.step::<EvolutionJob>(&manifest),
        })
    }

    fn step<J: Subject>(&self, manifest: &Manifest) -> anyhow::Result<()> {
        match self {
            Self::Task { study, submission, task } => {
                resume::<J>(study, &slurm::errands(submission, *task)?)
            }
            Self::Collect { study } => conclude::conclude::<J>(study, manifest),
        }
    }
}

fn resume<J: Subject>(study: &Path, errands: &[slurm::Errand]) -> anyhow::Result<()> {
    signals::catch()?;
    let as_it_is = Request::<J> {
        overrides: J::Overrides::default(),
        seed: None,
        inputs: J::Inputs::default(),
        from: None,
    };
    let mut failures = 0;
    for (run, total) in errands.iter().take_while(|_| !signals::received()) {
        let (folder, goal) = (study.join(run), Goal { total: Some(*total), ..Goal::default() });
        // Where the folder has gone, a run with default settings must not take its place.
        let exists = Saved::open(&folder).map(drop);
        match exists.and_then(|()| {
            drive(&folder, &as_it_is, goal, &signals::received, &mut RunProgress::new(None))
        }) {
            Ok(finished) => console::note(&crate::harness::run::text::state(&finished, &folder)),
            Err(error) => {
                failures += 1;
                console::error(&error.to_string());
            }
        }
    }
    ensure!(failures == 0, "{failures} of this task's runs failed");
    Ok(())
}
