//! The run folder: who may write in it, and how a new one appears whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::checkpoint;
use crate::harness::{Error, files};

/// A file of its own, as a rename over a locked file would let a second writer in.
const LOCK: &str = ".lock";
/// Marks a folder whose first checkpoint is still to come, so that its files may be replaced.
const UNFINISHED: &str = ".unfinished";
pub(crate) const DESCRIPTION: &str = "run.toml";
pub(crate) const INPUTS: &str = "inputs";

/// The right to write in a folder. The system takes it back when the process ends.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    /// Locks `folder`, which messages call `name`.
    pub(crate) fn take(folder: &Path, name: &Path) -> Result<Self, Error> {
        let unwritable = Error::io("write in", name);
        let file = File::options()
            .create(true)
            .append(true)
            .open(folder.join(LOCK))
            .map_err(&unwritable)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Busy(name.to_owned())),
            // Some cluster file systems have no locks, and runs must work there too.
            Err(TryLockError::Error(cause)) if cause.kind() != io::ErrorKind::Unsupported => {
                Err(unwritable(cause))
            }
            _ => Ok(Self { _file: file }),
        }
    }
}

pub(crate) fn is_run(folder: &Path) -> bool {
    folder.join(checkpoint::FILE).exists()
}

/// Whether `folder` is missing, or holds nothing but a lock and these `leftovers` of a kill.
pub(crate) fn is_empty_but_for(folder: &Path, leftovers: &[PathBuf]) -> bool {
    let is_ours =
        |entry: fs::DirEntry| entry.file_name() == LOCK || leftovers.contains(&entry.path());
    !folder.exists()
        || fs::read_dir(folder).is_ok_and(|mut all| all.all(|entry| entry.is_ok_and(is_ours)))
}

/// Fails unless a new run may take `folder`.
pub(super) fn check_vacant(folder: &Path) -> Result<(), Error> {
    let vacant = folder.join(UNFINISHED).exists() || is_empty_but_for(folder, &[]);
    if vacant { Ok(()) } else { Err(Error::Occupied { path: folder.to_owned(), wanted: "run" }) }
}

/// Makes a run in the vacant `folder`. `fill` writes its files, the checkpoint last.
pub(super) fn create<T>(
    folder: &Path,
    fill: impl FnOnce(&Path) -> Result<T, Error>,
) -> Result<(Lock, T), Error> {
    // An empty folder that exists may be a mount point or the working directory, so it stays.
    if folder.exists() {
        return fill_in_place(folder, fill);
    }
    let mut name = OsString::from(".");
    name.extend([folder.file_name().unwrap_or_default(), UNFINISHED.as_ref()]);
    let draft = files::parent(folder).join(name);
    fs::create_dir_all(&draft).map_err(Error::io("create", folder))?;
    let lock = Lock::take(&draft, folder)?;
    let publish = |filled| match fs::rename(&draft, folder) {
        Err(_) if is_run(folder) => Err(Error::Busy(folder.to_owned())),
        renamed => renamed.map(|()| (lock, filled)).map_err(Error::io("create", folder)),
    };
    let created = fill(&draft).and_then(publish);
    match created {
        Ok(_) => files::sync_folder(files::parent(folder)),
        Err(_) => drop(fs::remove_dir_all(&draft)),
    }
    created
}

fn fill_in_place<T>(
    folder: &Path,
    fill: impl FnOnce(&Path) -> Result<T, Error>,
) -> Result<(Lock, T), Error> {
    let lock = Lock::take(folder, folder)?;
    if is_run(folder) {
        return Err(Error::Busy(folder.to_owned()));
    }
    let marker = folder.join(UNFINISHED);
    File::create(&marker).map_err(Error::io("write in", folder))?;
    let filled = fill(folder)?;
    fs::remove_file(&marker).map_err(Error::io("write in", folder))?;
    Ok((lock, filled))
}
