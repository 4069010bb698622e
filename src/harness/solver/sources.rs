//! The files that a solver is made of: those that its command names, and those that it reports.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::iter::{repeat_n, zip};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::harness::{Error, files};

/// A file as it was when a solver used it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct SourceFile {
    /// Its path from the solver's folder, so that the two can be moved together.
    pub name: String,
    /// Where a reported file was, in case they are not.
    place: Option<String>,
    pub digest: u64,
}

impl SourceFile {
    pub(super) fn named(name: &str, folder: &Path) -> io::Result<Self> {
        Ok(Self { name: name.to_owned(), place: None, digest: digest(&folder.join(name))? })
    }

    fn reported(path: &Path, folder: &Path) -> io::Result<Self> {
        let path = folder.join(path);
        let digest = digest(&path)?;
        // The file itself may be a link, which counts for whatever it leads to at the time.
        let parent = path.parent().unwrap_or(folder).canonicalize()?;
        let path = parent.join(path.file_name().unwrap_or_default());
        let name = relative(&path, &folder.canonicalize()?);
        Ok(Self { name, place: Some(path.display().to_string()), digest })
    }

    /// Whether a solver in `folder` would find it as it was.
    pub(super) fn is_unchanged(&self, folder: &Path) -> bool {
        let mut paths = [&self.name].into_iter().chain(&self.place).map(|it| folder.join(it));
        let found = paths.find(|path| path.exists());
        found.is_some_and(|path| digest(&path).is_ok_and(|now| now == self.digest))
    }
}

fn digest(path: &Path) -> io::Result<u64> {
    // A device or a pipe might never end.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut content = fs::read(path)?;
    // Git changes the line ends of text from one system to the next. It takes a file with a zero
    // byte for binary, and leaves that alone.
    if !content.contains(&0) {
        content.retain(|&byte| byte != b'\r');
    }
    Ok(xxh3_64(&content))
}

/// The way from `folder` to `path`, written alike on all systems.
fn relative(path: &Path, folder: &Path) -> String {
    let shared = zip(path, folder).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.display().to_string();
    }
    let up = repeat_n("..".into(), folder.iter().count() - shared);
    up.chain(path.iter().skip(shared).map(|part| part.to_string_lossy())).join("/")
}

/// Gathers the sources of a solver's processes, until their run takes them. Clones share them.
#[derive(Debug, Clone, Default)]
pub(crate) struct Inbox {
    folder: PathBuf,
    sources: Arc<Mutex<BTreeSet<SourceFile>>>,
}

impl Inbox {
    pub(super) fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    pub(super) fn report(&self, path: &Path) -> io::Result<()> {
        SourceFile::reported(path, &self.folder).map(|source| self.add(source))
    }

    pub(super) fn add(&self, source: SourceFile) {
        self.sources.lock().unwrap_or_else(PoisonError::into_inner).insert(source);
    }

    pub(super) fn take(&self) -> BTreeSet<SourceFile> {
        std::mem::take(&mut self.sources.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The file in which the runs of a study agree on one form of each source, whichever process or
/// node they work in. A line has a digest and a name, and the first for a name holds.
pub(crate) struct Ledger(PathBuf);

impl Ledger {
    pub(crate) fn of(study: &Path) -> Self {
        Self(study.join(".sources"))
    }

    /// Forgets all but `sources`.
    pub(crate) fn reset<'a>(
        &self,
        sources: impl Iterator<Item = &'a SourceFile>,
    ) -> Result<(), Error> {
        files::replace(&self.0, sources.map(line).collect::<String>().as_bytes())
    }

    /// Whether `source` is in the agreed form. If it is the first of its name, it sets that form.
    pub(crate) fn admits(&self, source: &SourceFile) -> Result<bool, Error> {
        let line = line(source);
        if self.first_like(&line).is_none() {
            let file = File::options().create(true).append(true).open(&self.0);
            let written = file.and_then(|mut file| file.write_all(line.as_bytes()));
            written.map_err(Error::io("write", &self.0))?;
        }
        // Another run may have come between.
        Ok(self.first_like(&line).is_none_or(|first| first == line))
    }

    fn first_like(&self, line: &str) -> Option<String> {
        let (text, name) = (fs::read_to_string(&self.0).ok()?, line.split_once(' ')?.1);
        let has_name = |other: &&str| other.split_once(' ').is_some_and(|(_, it)| it == name);
        text.split_inclusive('\n').find(has_name).map(str::to_owned)
    }
}

fn line(source: &SourceFile) -> String {
    format!("{:016x} {:?}\n", source.digest, source.name)
}
