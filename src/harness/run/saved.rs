//! Reading a run, which may be in progress.

use std::any::Any;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::checkpoint::{self, Stored};
use super::cost::Ancestry;
use super::log::LogPrefix;
use super::record::Record;
use super::rows::PlainRows;
use super::{Cost, Description, Job, Revision, Total, Version};
use crate::harness::solver::Program;
use crate::harness::{Error, Puzzle, Puzzles, files};
use crate::input::quoted;

/// A run's last checkpoint, verified but not yet unpacked.
pub(crate) struct Saved {
    /// The folder or the file, as it was named.
    path: PathBuf,
    file: PathBuf,
    puzzle: &'static dyn Puzzle,
    stored: Stored,
}

impl Saved {
    /// `run` is a run folder or an experience file.
    pub(crate) fn open(run: &Path, puzzles: Puzzles) -> Result<Self, Error> {
        let file = if run.is_dir() { run.join(checkpoint::FILE) } else { run.to_owned() };
        if file.try_exists().is_ok_and(|exists| !exists) {
            return Err(Error::NoRun(run.to_owned()));
        }
        let stored = Stored::read(&file)?;
        let tag = stored.record.tag;
        match puzzles.iter().find(|puzzle| puzzle.profile().tag == tag) {
            Some(puzzle) => Ok(Self { path: run.to_owned(), file, puzzle: &**puzzle, stored }),
            None => Err(Error::Newer { path: file, novelty: format!("puzzle number {tag}") }),
        }
    }

    /// Whether `path` is an experience file, sound or not.
    pub(crate) fn is_file(path: &Path) -> bool {
        checkpoint::is_experience(path)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) const fn puzzle(&self) -> &'static dyn Puzzle {
        self.puzzle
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

    /// Of the algorithms that have worked on it. `job` is its own.
    pub(crate) fn revisions(&self, job: &Description) -> BTreeSet<Revision> {
        if self.stored.version > Version::V1 {
            return self.stored.record.revisions.clone();
        }
        job.revisions.iter().map(|now| Revision::new(&now.algorithm, 1)).collect()
    }

    pub(super) const fn record(&self) -> &Record {
        &self.stored.record
    }

    /// Its record, migrated to the latest version. `job` is its own.
    pub(super) fn into_record(self, job: &Description) -> Record {
        let (revisions, settings) = (self.revisions(job), job.settings.clone());
        Record { settings, revisions, ..self.stored.record }
    }

    /// Whether `program` has the command of its solver.
    pub(super) fn has_solver(&self, program: &Program) -> bool {
        self.stored.solver().is_some_and(|own| own.command() == program.command)
    }

    /// The one of `programs` that is its solver, if it has one. Its files must be as they were.
    pub(crate) fn solver_among(&self, programs: &[Program]) -> Result<Option<Program>, Error> {
        match programs.iter().filter(|it| self.has_solver(it)).max_by_key(|it| it.timeout) {
            Some(program) if !self.stored.record.revisions.contains(&program.revision()) => {
                Err(program.failed("has been edited since the run was made; submit again", ""))
            }
            program => Ok(program.cloned()),
        }
    }

    /// Its job, of whichever puzzle.
    pub(crate) fn any_job(&self) -> Result<Box<dyn Job>, Error> {
        let path = self.file.clone();
        let job = match self.puzzle.restore(&self.stored) {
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
        let (found, wanted) = (self.puzzle.profile(), J::profile());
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
        self.intact_prefix(name).is_some()
    }

    /// A log as far as this checkpoint vouches for it, or all of it if someone has edited it.
    pub(crate) fn log(&self, name: &str) -> Result<impl Read + use<>, Error> {
        let path = files::parent(&self.file).join(name);
        let length = self.intact_prefix(name).map_or(u64::MAX, |prefix| prefix.length);
        Ok(PlainRows::open(&path).map_err(Error::io("read", &path))?.take(length))
    }

    fn intact_prefix(&self, name: &str) -> Option<&LogPrefix> {
        let prefix = self.stored.record.logs.iter().find(|prefix| prefix.name == name)?;
        let mut rows = PlainRows::open(&files::parent(&self.file).join(name)).ok()?;
        prefix.starts(&mut rows).ok()?.then_some(prefix)
    }
}
