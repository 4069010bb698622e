//! The right to write in a folder.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use super::lease::{self, Lease};
use crate::harness::Error;

/// A file of its own, as a rename over a locked file would let a second writer in.
const FILE: &str = ".lock";
/// All the files that it may leave in a folder.
pub(super) const FILES: [&str; 2] = [FILE, lease::FILE];

/// The system's lock, which ends with the process, or a lease where the file system has no locks.
pub(crate) struct Lock {
    folder: PathBuf,
    lease: Option<Lease>,
    _file: File,
}

impl Lock {
    pub(crate) fn take(folder: &Path) -> Result<Self, Error> {
        let (unwritable, busy) = (Error::io("write in", folder), || Error::Busy(folder.to_owned()));
        // Windows locks no file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(folder.join(FILE));
        let file = file.map_err(&unwritable)?;
        let is_locked = match file.try_lock() {
            Ok(()) => true,
            Err(TryLockError::WouldBlock) => return Err(busy()),
            // Network file systems without locks each say so with an error of their own.
            Err(TryLockError::Error(_)) => false,
        };
        // A lease may be held from a machine that gets no locks here, though this one does.
        let lease = if is_locked && !folder.join(lease::FILE).exists() {
            None
        } else {
            Some(Lease::take(folder).map_err(unwritable)?.ok_or_else(busy)?)
        };
        Ok(Self { folder: folder.to_owned(), lease, _file: file })
    }

    /// To be called before each write, as a lease is lost if its holder is suspended for long.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let is_held = self.lease.as_ref().is_none_or(Lease::is_held);
        if is_held { Ok(()) } else { Err(Error::TakenOver(self.folder.clone())) }
    }
}
