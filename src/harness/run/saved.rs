//! Reading a run, which may be in progress.

use std::any::Any;
use std::collections::BTreeSet;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::checkpoint::{self, Record, Stored};
use super::cost::Ancestry;
use super::log::{LogPrefix, LogState};
use super::{Cost, Description, Job, Revision, Total, Version};
use crate::harness::solver::{Program, Source};
use crate::harness::{Error, Profile, files};
use crate::input::quoted;

/// What it takes to open the runs of every puzzle in this program.
pub(crate) trait Registry: Sync {
    fn profiles(&self) -> Vec<&'static Profile>;

    /// The job that a checkpoint of `puzzle` holds, or why there can be none such.
    fn restore(&'static self, puzzle: &Profile, stored: &Stored) -> Result<Box<dyn Job>, String>;
}

/// A run's last checkpoint, verified but not yet unpacked.
pub(crate) struct Saved {
    /// The folder or the file, as it was named.
    path: PathBuf,
    file: PathBuf,
    puzzles: &'static dyn Registry,
    profile: &'static Profile,
    stored: Stored,
    /// Of each log in the record, once it has been asked for.
    log_states: Vec<OnceLock<LogState>>,
}

impl Saved {
    /// `run` is a run folder or an experience file.
    pub(crate) fn open(run: &Path, puzzles: &'static dyn Registry) -> Result<Self, Error> {
        let file = if run.is_dir() { run.join(checkpoint::FILE) } else { run.to_owned() };
        if file.try_exists().is_ok_and(|exists| !exists) {
            return Err(Error::NoRun(run.to_owned()));
        }
        let stored = Stored::read(&file)?;
        let tag = stored.record.tag;
        let Some(profile) = puzzles.profiles().into_iter().find(|puzzle| puzzle.tag == tag) else {
            return Err(Error::Newer { path: file, novelty: format!("puzzle number {tag}") });
        };
        let log_states = vec![OnceLock::new(); stored.record.logs.len()];
        Ok(Self { path: run.to_owned(), file, puzzles, profile, stored, log_states })
    }

    /// A new `job` as if it had been saved, so that another can be tried on it.
    pub(crate) fn in_memory(
        name: &str,
        job: &dyn Job,
        profile: &'static Profile,
        puzzles: &'static dyn Registry,
    ) -> Self {
        let (path, stored) = (PathBuf::from(name), Stored::of(job, profile));
        Self { file: path.clone(), path, puzzles, profile, stored, log_states: Vec::new() }
    }

    /// Whether `path` is an experience file, sound or not.
    pub(crate) fn is_file(path: &Path) -> bool {
        checkpoint::is_experience(path)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The folder that holds its checkpoint and its logs.
    pub(crate) fn folder(&self) -> &Path {
        files::parent(&self.file)
    }

    pub(crate) const fn profile(&self) -> &'static Profile {
        self.profile
    }

    pub(crate) const fn seed(&self) -> u64 {
        self.stored.seed()
    }

    /// The runs that this one started from, as its user spelt them.
    pub(crate) fn sources(&self) -> &[String] {
        &self.stored.record.sources
    }

    /// What those runs and their own sources had cost. [`Cost::plus`] adds this run's own cost.
    pub(crate) fn inherited_cost(&self) -> Cost {
        self.stored.record.ancestry.cost()
    }

    /// The ancestry of a run that starts from `sources`.
    pub(super) fn ancestry_of(sources: &[Self]) -> Result<Ancestry, Error> {
        let mut all = Ancestry::default();
        for source in sources {
            let (job, ancestry) = (source.any_job()?, &source.stored.record.ancestry);
            let origin = [("seed", source.seed().to_string()), ("from", ancestry.identity())];
            all.add(job.describe().digest(origin), job.progress().cost, ancestry);
        }
        Ok(all)
    }

    /// What it was last asked to reach.
    pub(crate) const fn total(&self) -> Option<Total> {
        self.stored.record.target.total
    }

    /// Of the algorithms that have worked on it, and of each part of its solver. `job` is its own.
    pub(crate) fn revisions(&self, job: &Description) -> BTreeSet<Revision> {
        let (code, mut revisions) = (&self.record().code, self.algorithms(&job.revisions));
        if !code.files.is_empty() {
            revisions.retain(|whole| job.solver() != Some(&whole.algorithm));
        }
        let files = code.files.values().map(|file| (&file.name, &file.digest));
        let parts = files.chain(&code.definitions);
        revisions.extend(parts.map(|(name, &digest)| Revision::new(name, digest as u32)));
        revisions
    }

    /// The revisions that have worked on it, of the algorithms that now have those `present`.
    fn algorithms(&self, present: &[Revision]) -> BTreeSet<Revision> {
        if self.stored.version > Version::V1 {
            return self.stored.record.revisions.clone();
        }
        present.iter().map(|now| Revision::new(&now.algorithm, 1)).collect()
    }

    /// Whether all its work was done by these `revisions`, and by `solver` as that is now.
    pub(crate) fn is_made_by(&self, revisions: &[Revision], solver: Option<&Program>) -> bool {
        let present = revisions.iter().cloned().chain(solver.map(Program::revision)).collect();
        self.algorithms(revisions) == present
            && solver.is_none_or(|solver| self.record().code.changes(solver).is_empty())
    }

    /// The files that its solver has used.
    pub(crate) fn solver_files(&self) -> impl Iterator<Item = &Source> {
        self.record().code.files.values()
    }

    pub(super) const fn version(&self) -> Version {
        self.stored.version
    }

    pub(super) const fn record(&self) -> &Record {
        &self.stored.record
    }

    /// Its record, migrated to the latest version. `job` is its own.
    pub(super) fn into_record(self, job: &Description) -> Record {
        let (revisions, settings) = (self.algorithms(&job.revisions), job.settings.clone());
        Record { settings, revisions, ..self.stored.record }
    }

    /// Whether `program` has the command of its solver.
    pub(super) fn has_solver(&self, program: &Program) -> bool {
        self.stored.solver().is_some_and(|own| own.command() == program.command)
    }

    /// The one of `programs` that is its solver, if it has one.
    pub(crate) fn solver_among<'a>(&self, programs: &'a [Program]) -> Option<&'a Program> {
        let own = programs.iter().filter(|program| self.has_solver(program));
        // A study reuses a run that records no limits only for a cell that sets none.
        own.max_by_key(|program| match self.record().code.timeouts {
            Some(kept) => program.timeout == kept,
            None => program.has_default_limits(),
        })
    }

    /// Its job, of whichever puzzle.
    pub(crate) fn any_job(&self) -> Result<Box<dyn Job>, Error> {
        let path = self.file.clone();
        let job = match self.puzzles.restore(self.profile, &self.stored) {
            Ok(job) => job,
            Err(cause) => return Err(Error::Damaged { path, cause }),
        };
        // Going on without a setting would give other results than the run was started for.
        let known = job.describe().settings;
        match self.stored.record.settings.keys().find(|&key| !known.contains_key(key)) {
            Some(key) => Err(Error::Newer { path, novelty: format!("setting {}", quoted(key)) }),
            None => Ok(job),
        }
    }

    pub(crate) fn job<J: Job>(&self) -> Result<J, Error> {
        let (found, wanted) = (self.profile, J::profile());
        if found.tag != wanted.tag {
            return Err(Error::OtherPuzzle { path: self.file.clone(), found, wanted });
        }
        let job: Box<dyn Any> = self.any_job()?;
        Ok(*job.downcast().expect("a puzzle has one type of job"))
    }

    /// The first log that is missing, or no longer holds what the run wrote.
    pub(crate) fn edited_log(&self) -> Option<&str> {
        let mut names = self.stored.record.logs.iter().map(|prefix| prefix.name.as_str());
        names.find(|name| !self.is_intact(name))
    }

    /// Whether the log called `name` holds what the run wrote.
    pub(crate) fn is_intact(&self, name: &str) -> bool {
        self.checked_log(name).is_some_and(|(_, state)| state != LogState::Edited)
    }

    /// A log as far as this checkpoint vouches for it, or all of it if someone has edited it.
    pub(crate) fn log(&self, name: &str) -> Result<Box<dyn BufRead>, Error> {
        let (path, none) = (self.folder().join(name), LogPrefix::default());
        let (prefix, state) = self.checked_log(name).unwrap_or((&none, LogState::Edited));
        prefix.read(&path, state).map_err(Error::io("read", &path))
    }

    fn checked_log(&self, name: &str) -> Option<(&LogPrefix, LogState)> {
        let mut logs = self.stored.record.logs.iter().zip(&self.log_states);
        let (prefix, state) = logs.find(|(prefix, _)| prefix.name == name)?;
        let path = self.folder().join(name);
        Some((prefix, *state.get_or_init(|| prefix.check(&path).unwrap_or(LogState::Edited))))
    }
}
