//! What a user asks a run to be.

use std::path::PathBuf;

use super::goal::Target;
use super::{Description, Goal, Job, PARAM_PREFIX, Progress, Saved, Total, flag_value, flag_words};
use crate::harness::solver::{Program, Solver, Timeouts};
use crate::harness::{Error, Profile};

/// The settings and inputs that were given, and the components to carry them out with. Whatever it
/// leaves open, an existing run keeps and a new one defaults.
pub(crate) trait Config: Send + Sync {
    fn profile(&self) -> &'static Profile;

    /// The settings that were given, by their flags.
    fn settings(&self) -> toml::Table;

    /// A new job that starts from what `sources` have learnt. The first of them supplies the
    /// settings that are not given.
    fn create(&self, seed: u64, sources: &[Saved], launch: Launch) -> Result<Box<dyn Job>, Error>;

    /// The job of an existing run, ready to go on. A solver in `launch` is the run's own.
    fn resume(&self, saved: &Saved, launch: Launch) -> Result<Resumed, Error>;
}

/// What one command brings to a job, new or resumed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Launch<'a> {
    /// The outside solver that is to do the work.
    pub solver: Option<&'a Program>,
    pub(super) goal: Goal,
    pub(super) last: Target,
    pub(super) default_rounds: u32,
}

impl Launch<'_> {
    /// Where a job that stands at `progress` is to stop. There is no total if a time limit decides.
    pub(crate) fn total(self, progress: &Progress) -> Option<Total> {
        self.target(progress).total
    }

    pub(super) fn target(self, progress: &Progress) -> Target {
        self.goal.target(progress, self.last, self.default_rounds)
    }
}

pub(crate) struct Resumed {
    pub job: Box<dyn Job>,
    /// Those of the given inputs that are not the job's own, each to follow "was started with".
    pub differing_inputs: Vec<String>,
}

/// A config, with what makes one run of it.
pub(crate) struct RunSpec<'a> {
    pub config: &'a dyn Config,
    pub seed: Option<u64>,
    /// The runs whose experience a new run starts from.
    pub from: Vec<PathBuf>,
    pub solver: Option<Program>,
}

impl RunSpec<'_> {
    pub(crate) fn launch(&self, goal: Goal) -> Launch<'_> {
        let default_rounds = self.config.profile().default_rounds;
        Launch { solver: self.solver.as_ref(), goal, last: Target::default(), default_rounds }
    }

    /// A copy whose solver serves this run alone, under the limits that it has `kept`.
    pub(super) fn for_run(&self, kept: Option<Timeouts>) -> Self {
        let solver = self.solver.as_ref().map(|solver| solver.for_run(kept));
        Self { solver, from: self.from.clone(), ..*self }
    }

    /// Fails if the job has a solver that is only stored, or one that would ignore a setting.
    pub(crate) fn check_solver(&self, job: &Description) -> Result<(), Error> {
        if self.solver.is_none() {
            return job.solver().map_or(Ok(()), |stored| Err(Error::SolverNotGiven(stored.into())));
        }
        Solver::check_settings(&self.config.settings(), |key| job.settings.contains_key(key))
    }

    /// Where an existing run's settings differ from these, each to follow "was started with".
    pub(super) fn differences(&self, job: &Description, seed: u64) -> Vec<String> {
        let mut differences = Vec::new();
        let kept = job.all_settings();
        let solver =
            self.solver.iter().map(|it| (Solver::KEY.to_owned(), it.command.as_str().into()));
        for (key, asked) in self.config.settings().into_iter().chain(solver) {
            match kept.get(&key) {
                Some(kept) if *kept == asked => {}
                Some(kept) => {
                    let kept = flag_words(&key, kept).join(" ");
                    differences.push(format!("{kept}, not {}", flag_value(&asked)));
                }
                None if job.unused.iter().any(|(unused, _)| *unused == key) => {}
                None => differences.push(match key.strip_prefix(PARAM_PREFIX) {
                    Some(name) => format!("no --param {name}"),
                    None => format!("no --{key}"),
                }),
            }
        }
        if let Some(asked) = self.seed.filter(|&asked| asked != seed) {
            differences.push(format!("--seed {seed}, not {asked}"));
        }
        differences
    }
}
