//! The run folder: what counts as one, and where a new one may go.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::checkpoint;
use super::lock::{self, Lock};
use crate::harness::{Error, files};

/// Marks a folder whose first checkpoint is still to come, so that its files may be replaced.
const UNFINISHED: &str = ".unfinished";
/// What file managers put in any folder that they show. On other systems' drives, macOS also adds
/// names that start with `._`.
const CLUTTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", ".directory"];
pub(crate) const DESCRIPTION: &str = "run.toml";
pub(crate) const INPUTS: &str = "inputs";
/// Holds the error with which a solver ended the last attempt at the run.
const ERROR: &str = "error.txt";

/// Why the last attempt at the run in `folder` broke off, if its solver was at fault.
pub(crate) fn last_error(folder: &Path) -> Option<String> {
    fs::read_to_string(folder.join(ERROR)).ok()
}

/// Sets what [`last_error`] answers. The error itself matters more than a failure to note it.
pub(crate) fn note_error(folder: &Path, error: Option<&Error>) {
    let _ = match error {
        Some(error) => fs::write(folder.join(ERROR), format!("{error}\n")),
        None => fs::remove_file(folder.join(ERROR)),
    };
}

pub(crate) fn is_run(folder: &Path) -> bool {
    folder.join(checkpoint::FILE).exists()
}

/// Whether `folder` is missing, or holds nothing of a user's: only clutter, a lock, and these
/// `leftovers` of a kill.
pub(crate) fn is_empty_but_for(folder: &Path, leftovers: &[PathBuf]) -> bool {
    let is_negligible = |entry: fs::DirEntry| {
        let name = entry.file_name();
        CLUTTER.iter().chain(&lock::FILES).any(|known| name.eq_ignore_ascii_case(known))
            || name.as_encoded_bytes().starts_with(b"._")
            || leftovers.contains(&entry.path())
    };
    !folder.exists()
        || fs::read_dir(folder).is_ok_and(|mut all| all.all(|entry| entry.is_ok_and(is_negligible)))
}

/// Fails unless a new run may take `folder`.
pub(crate) fn check_vacant(folder: &Path) -> Result<(), Error> {
    let vacant = folder.join(UNFINISHED).exists() || is_empty_but_for(folder, &[]);
    if vacant {
        Ok(())
    } else {
        Err(Error::Occupied { path: folder.to_owned(), wanted: "run", flag: "run" })
    }
}

/// Makes `folder` vacant again. Its run must hold no results, and be locked.
pub(crate) fn abandon(folder: &Path) -> Result<(), Error> {
    let marked = File::create(folder.join(UNFINISHED));
    marked
        .and_then(|_| fs::remove_file(folder.join(checkpoint::FILE)))
        .map_err(Error::io("write in", folder))
}

/// Makes a run in the vacant `folder`. `fill` writes its files, the checkpoint last. This happens
/// in place, as Windows cannot rename a folder that holds the open lock.
pub(crate) fn create(
    folder: &Path,
    fill: impl FnOnce() -> Result<(), Error>,
) -> Result<Lock, Error> {
    fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let lock = Lock::take(folder)?;
    if is_run(folder) {
        return Err(Error::Busy(folder.to_owned()));
    }
    let marker = folder.join(UNFINISHED);
    File::create(&marker).map_err(Error::io("write in", folder))?;
    fill()?;
    fs::remove_file(&marker).map_err(Error::io("write in", folder))?;
    files::sync_folder(files::parent(folder));
    Ok(lock)
}
