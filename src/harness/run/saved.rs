//! Reading a run, which may be in progress.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::checkpoint::{self, Stored, Version};
use super::log::LogPrefix;
use super::record::Record;
use super::rows::PlainRows;
use super::{Job, Revision, Total};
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

    /// The run that this one started from, as its user spelt it.
    pub(crate) fn source(&self) -> Option<&str> {
        self.stored.record.from.as_deref()
    }

    /// What it was last asked to reach.
    pub(crate) const fn total(&self) -> Option<Total> {
        self.stored.record.target.total
    }

    /// Of the algorithms that have worked on it. `job` is its own.
    pub(crate) fn revisions(&self, job: &dyn Job) -> BTreeSet<Revision> {
        match self.stored.version {
            Version::V1 => {
                job.revisions().into_iter().map(|now| Revision { number: 1, ..now }).collect()
            }
            Version::V2 => self.stored.record.revisions.clone(),
        }
    }

    /// Its record, migrated to the latest version. `job` is its own.
    pub(super) fn into_record(self, job: &dyn Job) -> Record {
        Record { revisions: self.revisions(job), settings: job.settings(), ..self.stored.record }
    }

    /// The one of `programs` that is its solver, if it has one. Its files must be as they were.
    pub(crate) fn solver_among(&self, programs: &[Program]) -> Result<Option<Program>, Error> {
        let stored = self.stored.solver();
        let is_own = |it: &&Program| stored.as_ref().is_some_and(|own| own.command() == it.command);
        match programs.iter().filter(is_own).max_by_key(|program| program.timeout) {
            Some(program) if !self.stored.record.revisions.contains(&program.revision()) => {
                Err(program.failed("has been edited since the run was made; submit again", ""))
            }
            program => Ok(program.cloned()),
        }
    }

    /// Its job, of whichever puzzle.
    pub(crate) fn any_job(&self) -> Result<Box<dyn Job>, Error> {
        self.puzzle.open(self)
    }

    pub(crate) fn job<J: Job>(&self) -> Result<J, Error> {
        let path = self.file.clone();
        let (found, wanted) = (self.puzzle.profile(), J::profile());
        if found.tag != wanted.tag {
            return Err(Error::OtherPuzzle { path, found, wanted });
        }
        let mut job = match J::restore(&self.stored) {
            Ok(job) => job,
            Err(cause) => return Err(Error::Damaged { path, cause }),
        };
        self.puzzle.equip(&mut job);
        // Going on without a setting would give other results than the run was started for.
        let known = job.settings();
        match self.stored.record.settings.keys().find(|&key| !known.contains_key(key)) {
            Some(key) => Err(Error::Newer { path, novelty: format!("setting {}", quoted(key)) }),
            None => Ok(job),
        }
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
