//! The study's folder.

use std::fs;
use std::path::Path;

use super::{Manifest, manifest};
use crate::harness::Error;
use crate::harness::files::{Warn, draft_of};
use crate::harness::run::{Lock, is_empty_but_for};

/// A study's folder that this process may change.
pub(crate) struct Claim<'a> {
    folder: &'a Path,
    /// What it was for until now.
    pub earlier: Option<Manifest>,
    _lock: Lock,
}

impl<'a> Claim<'a> {
    /// `folder` must be new, empty or a study's already.
    pub(crate) fn take(folder: &'a Path) -> Result<Self, Error> {
        let earlier = Manifest::is_in(folder).then(|| Manifest::read(folder)).transpose()?;
        if earlier.is_none() && !is_empty_but_for(folder, &[draft_of(&folder.join(manifest::FILE))])
        {
            return Err(Error::Occupied { path: folder.to_owned(), wanted: "study" });
        }
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        Ok(Self { folder, earlier, _lock: Lock::take(folder)? })
    }

    /// Says in the folder which runs count from now on.
    pub(crate) fn declare(&self, manifest: &Manifest, warn: Warn) -> Result<(), Error> {
        if let Some(earlier) = &self.earlier
            && earlier.command != manifest.command
            && earlier.cells != manifest.cells
        {
            warn(format!(
                "{} was the study of `{}`; its runs stay, and --out gives each file a folder of its own",
                self.folder.display(),
                earlier.command
            ));
        }
        manifest.write(self.folder)
    }
}
