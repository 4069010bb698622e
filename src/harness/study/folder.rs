//! The study's folder.

use std::fs;
use std::path::Path;

use super::Manifest;
use crate::harness::Error;
use crate::harness::run::Lock;

/// Takes `folder` for a study, and says in it which runs now count. It must be new, empty or a
/// study's already.
pub(crate) fn claim(folder: &Path, manifest: &Manifest) -> Result<Lock, Error> {
    // A kill before the first manifest leaves these.
    let is_ours = |entry: fs::DirEntry| {
        entry.file_name() == ".lock" || entry.file_name() == ".study.toml.draft"
    };
    if Manifest::is_in(folder) {
        Manifest::read(folder)?;
    } else if folder.exists()
        && !fs::read_dir(folder).is_ok_and(|mut all| all.all(|entry| entry.is_ok_and(is_ours)))
    {
        return Err(Error::Occupied { path: folder.to_owned(), wanted: "study" });
    }
    fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let lock = Lock::take(folder, folder)?;
    manifest.write(folder)?;
    Ok(lock)
}
