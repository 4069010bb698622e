//! The files that commands write. Each is checked before the work, and appears whole after it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use crate::harness::Puzzles;
use crate::harness::console::{FileKind, Stdout};
use crate::harness::files::{self, Draft, is_standard, same_file};

/// A file in the making, or standard output for `-`. Dropped unfinished, it leaves no trace.
pub(crate) struct Output {
    writer: BufWriter<Box<dyn Write>>,
    path: PathBuf,
    /// What is written so far, unless that goes straight to its reader.
    draft: Option<(Draft, File)>,
}

impl Output {
    /// `others` are the command's inputs and other outputs, which this must not replace.
    pub(crate) fn create<'a>(
        path: &Path,
        kind: FileKind,
        others: impl IntoIterator<Item = &'a PathBuf>,
        puzzles: Puzzles,
    ) -> anyhow::Result<Self> {
        if is_standard(path) {
            return Ok(Self::new(Stdout, path.to_owned(), None));
        }
        let shown = path.display();
        let is_other = |other: &PathBuf| {
            same_file(if is_standard(other) { "/dev/stdin".as_ref() } else { other }, path)
        };
        // The file that a link leads to is replaced, and not the link.
        let target =
            if path.is_file() && !is_stream(path) { path.canonicalize()? } else { path.to_owned() };
        if !is_stream(path) && others.into_iter().any(is_other) {
            bail!("{shown} is used by this command already; name another file to write");
        } else if !is_stream(path)
            && let Err(cause) = kind.check_replaceable(&target, puzzles)
        {
            bail!("{shown} {cause}, so it is not replaced; name another file to write");
        }
        Self::open(target).with_context(|| format!("cannot write {shown}"))
    }

    fn open(path: PathBuf) -> io::Result<Self> {
        if is_stream(&path) {
            let stream = File::options().append(true).open(&path)?;
            return Ok(Self::new(stream, path, None));
        }
        if !files::parent(&path).is_dir() {
            return Err(io::Error::other("its folder does not exist; create that first"));
        }
        let existing = fs::metadata(&path).ok().map(|metadata| metadata.permissions());
        if existing.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let (draft, file) = Draft::create(&path)?;
        existing.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        Ok(Self::new(file.try_clone()?, path, Some((draft, file))))
    }

    fn new(sink: impl Write + 'static, path: PathBuf, draft: Option<(Draft, File)>) -> Self {
        Self { writer: BufWriter::new(Box::new(sink)), path, draft }
    }

    /// Whether this is standard output, which then must carry nothing else.
    pub(crate) fn is_standard(&self) -> bool {
        is_standard(&self.path)
    }

    pub(crate) fn finish(mut self) -> anyhow::Result<()> {
        self.flush()?;
        let Self { writer, path, draft } = self;
        drop(writer);
        let persist = |(draft, file): (Draft, File)| -> io::Result<()> {
            files::sync(&file)?;
            drop(file);
            if let Err(cause) = draft.rename(&path) {
                // On Windows, a spreadsheet that holds the old file open prevents that.
                let aside = files::free_name(&path, "new");
                draft.rename(&aside)?;
                let aside = aside.display();
                return Err(io::Error::other(format!("{cause}; the result is in {aside} instead")));
            }
            files::sync_folder(files::parent(&path));
            Ok(())
        };
        draft.map_or(Ok(()), persist).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Keeps what there is under a name that says it is partial, and returns that name. A stream
    /// has none.
    pub(crate) fn finish_partial(mut self) -> anyhow::Result<Option<PathBuf>> {
        let partial = self.draft.as_ref().map(|_| files::free_name(&self.path, "partial"));
        self.path = partial.clone().unwrap_or(self.path);
        self.finish().map(|()| partial)
    }

    fn name_in(&self, error: io::Error) -> io::Error {
        if self.is_standard() {
            return error;
        }
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display()))
    }
}

/// A device, a named pipe or an open descriptor cannot be replaced. A folder counts too, and fails to open.
fn is_stream(path: &Path) -> bool {
    (path.exists() && !path.is_file()) || path.starts_with("/dev/fd") || path == "/dev/stderr"
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.name_in(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.name_in(error))
    }
}
