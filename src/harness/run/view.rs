//! A run's files for people, such as `run.toml`. It writes them anew, but never over an edit.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::log::plain_rows;
use crate::harness::console::warn;
use crate::harness::{Error, files};

/// For each file, the digests of the texts that the run may have left in it. A checkpoint
/// announces a new text before that is written, so a kill leaves no unknown text.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Views(BTreeMap<String, BTreeSet<u64>>);

impl Views {
    /// Counts `text` as the run's own.
    pub(crate) fn announce(&mut self, name: &str, text: &[u8]) {
        self.0.entry(name.to_owned()).or_default().insert(digest(text));
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Whether `text` cannot be what the run wrote in that file.
    pub(crate) fn is_edit(&self, name: &str, text: &[u8]) -> bool {
        self.0.get(name).is_some_and(|own| !own.is_empty() && !own.contains(&digest(text)))
    }

    /// Whether the file has `text` already.
    pub(crate) fn shows(folder: &Path, name: &str, text: &[u8]) -> bool {
        fs::read(folder.join(name)).is_ok_and(|found| digest(&found) == digest(text))
    }

    /// Writes an announced `text`. Whatever a person put in the file is set aside.
    pub(crate) fn write(&self, folder: &Path, name: &str, text: &[u8]) -> Result<(), Error> {
        let path = folder.join(name);
        if path.is_file() {
            let found = digest(&fs::read(&path).map_err(Error::io("check", &path))?);
            if !self.0.get(name).is_some_and(|own| own.contains(&found)) {
                let aside = files::free_name(&path, "edited");
                fs::rename(&path, &aside).map_err(Error::io("write", &path))?;
                warn(format!(
                    "{} was edited, so it is kept as {}",
                    path.display(),
                    aside.display()
                ));
            }
        }
        files::replace(&path, text)
    }

    /// Notes that the file has `text`, and no earlier one.
    pub(crate) fn settle(&mut self, name: &str, text: &[u8]) {
        self.0.insert(name.to_owned(), [digest(text)].into());
    }
}

/// Line ends do not count.
fn digest(text: &[u8]) -> u64 {
    xxh3_64(plain_rows(text).as_deref().unwrap_or(text))
}
