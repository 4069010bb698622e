//! The study's folder.

use std::fs;
use std::path::Path;

use super::{Manifest, manifest};
use crate::harness::Error;
use crate::harness::files::draft_of;
use crate::harness::run::{Lock, is_empty_but_for};

/// Takes `folder` for a study, and says in it which runs now count. It must be new, empty or a
/// study's already.
pub(crate) fn claim(folder: &Path, manifest: &Manifest) -> Result<Lock, Error> {
    if Manifest::is_in(folder) {
        Manifest::read(folder)?;
    } else if !is_empty_but_for(folder, &[draft_of(&folder.join(manifest::FILE))]) {
        return Err(Error::Occupied { path: folder.to_owned(), wanted: "study" });
    }
    fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let lock = Lock::take(folder, folder)?;
    manifest.write(folder)?;
    Ok(lock)
}
