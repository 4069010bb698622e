//! Reading a run, which may be in progress.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::checkpoint::{self, Record};
use super::log::Mark;
use super::{Job, Kind};
use crate::harness::{Error, files};

/// A run's last checkpoint, verified but not yet unpacked.
pub(crate) struct Saved {
    file: PathBuf,
    pub(super) record: Record,
    stored_job: Vec<u8>,
}

impl Saved {
    /// `run` is a run folder or an experience file.
    pub(crate) fn open(run: &Path) -> Result<Self, Error> {
        let file = if run.is_dir() { run.join(checkpoint::FILE) } else { run.to_owned() };
        if file.try_exists().is_ok_and(|exists| !exists) {
            return Err(Error::NoRun(run.to_owned()));
        }
        let mut stored_job = checkpoint::read(&file)?;
        let (record, length) = checkpoint::decode(&stored_job)
            .map_err(|cause| Error::Damaged { path: file.clone(), cause })?;
        stored_job.drain(..length);
        Ok(Self { file, record, stored_job })
    }

    /// Whether `path` is an experience file, sound or not.
    pub(crate) fn is_file(path: &Path) -> bool {
        checkpoint::is_experience(path)
    }

    pub(crate) const fn kind(&self) -> Kind {
        self.record.kind
    }

    pub(crate) const fn seed(&self) -> u64 {
        self.record.seed
    }

    /// The run that this one started from, as its user spelt it.
    pub(crate) fn source(&self) -> Option<&str> {
        self.record.from.as_deref()
    }

    /// The rounds that it was last asked to reach.
    pub(crate) const fn total(&self) -> Option<u32> {
        self.record.plan.total
    }

    pub(crate) fn job<J: Job>(&self) -> Result<J, Error> {
        let path = self.file.clone();
        if self.kind() != J::KIND {
            return Err(Error::OtherKind { path, found: self.kind(), wanted: J::KIND });
        }
        let restore = |(stored, length)| {
            if length == self.stored_job.len() {
                J::restore(stored)
            } else {
                Err("it has stray bytes".into())
            }
        };
        checkpoint::decode(&self.stored_job)
            .and_then(restore)
            .map_err(|cause| Error::Damaged { path, cause })
    }

    /// The first log that is missing, or no longer holds what the run wrote.
    pub(crate) fn edited_log(&self) -> Option<&str> {
        let folder = files::parent(&self.file);
        let is_intact = |mark: &&Mark| {
            File::open(folder.join(&mark.name)).and_then(|log| mark.starts(log)).unwrap_or(false)
        };
        self.record.logs.iter().find(|mark| !is_intact(mark)).map(|mark| mark.name.as_str())
    }

    /// A log as far as this checkpoint vouches for it, or all of it if someone has edited it.
    pub(crate) fn log(&self, name: &str) -> Result<impl Read + use<>, Error> {
        let path = files::parent(&self.file).join(name);
        let open = || -> io::Result<_> {
            let mut file = File::open(&path)?;
            let mark = self.record.logs.iter().find(|mark| mark.name == name);
            let length = match mark {
                Some(mark) if mark.starts(&file)? => mark.length,
                _ => u64::MAX,
            };
            io::Seek::rewind(&mut file)?;
            Ok(file.take(length))
        };
        open().map_err(Error::io("read", &path))
    }
}
