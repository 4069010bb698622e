//! The files that commands write. Each is checked before the work, and appears whole after it.
//! A file is replaced only if it begins as that same output does.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::console::Stdout;
use super::files::{self, Draft, is_standard, parent, same_file};
use super::run::Run;
use super::run::folder::{DESCRIPTION, INPUTS, is_run};
use super::study::{self, Manifest};

/// A file in the making, or standard output for `-`. Dropped unfinished, it leaves no trace.
pub(crate) struct Output {
    writer: BufWriter<Box<dyn Write>>,
    path: PathBuf,
    /// What is written so far, unless that goes straight to its reader.
    draft: Option<(Draft, File)>,
}

impl Output {
    /// `is_own` says whether a text is the start of an earlier output of this kind.
    /// `others` are the command's inputs and other outputs, which this must not replace.
    pub(crate) fn create<'a>(
        path: &Path,
        is_own: impl Fn(&str) -> bool,
        others: impl IntoIterator<Item = &'a PathBuf>,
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
        if !is_stream(path) {
            if others.into_iter().any(is_other) {
                bail!("{shown} is used by this command already; name another file to write");
            }
            if let Some(owner) = owner(&target) {
                bail!(
                    "{shown} belongs to {owner}, so it is not replaced; name another file to write"
                );
            }
            let start = start_of(&target).with_context(|| format!("cannot read {shown}"))?;
            if !start.is_empty() && !is_own(&start) {
                bail!(
                    "{shown} is not an earlier output of this kind, so it is not replaced; \
                     move it away, or name another file to write"
                );
            }
        }
        Self::open(target).with_context(|| format!("cannot write {shown}"))
    }

    fn open(path: PathBuf) -> io::Result<Self> {
        if is_stream(&path) {
            let stream = File::options().append(true).open(&path)?;
            return Ok(Self::new(stream, path, None));
        }
        if !parent(&path).is_dir() {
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
        let Some((draft, file)) = draft else { return Ok(()) };
        persist(&draft, file, &path).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes `content` as its last part.
    pub(crate) fn finish_with(mut self, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
        self.write_all(content.as_ref())?;
        self.finish()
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

/// Puts `file`, which is the `draft`, in the place of `path`.
fn persist(draft: &Draft, file: File, path: &Path) -> io::Result<()> {
    files::sync(&file)?;
    drop(file);
    if let Err(cause) = draft.rename(path) {
        // On Windows, a spreadsheet that holds the old file open prevents that.
        let aside = files::free_name(path, "new");
        draft.rename(&aside)?;
        let aside = aside.display();
        return Err(io::Error::other(format!("{cause}; the result is in {aside} instead")));
    }
    files::sync_folder(parent(path));
    Ok(())
}

/// Tells a CSV by its header, which is the first line of `csv`.
pub(crate) fn headed_like(csv: &[u8]) -> impl Fn(&str) -> bool {
    let header = csv.split(|&byte| byte == b'\n').next();
    move |text| text.lines().next().map(str::as_bytes) == header
}

/// Tells a picture by the tags of `svg` before and after its title, whatever their numbers.
pub(crate) fn drawn_like(svg: &str) -> impl Fn(&str) -> bool + use<> {
    let frame = |svg: &str| {
        let (root, rest) = svg.split_once("<title>")?;
        let (next, _) = rest.split_once("</title>")?.1.split_once('>')?;
        Some([root, next].map(|tag| tag.replace(|c: char| c.is_ascii_digit(), "")))
    };
    let own = frame(svg);
    move |text| own.is_some() && frame(text) == own
}

/// As much of a file as it takes to tell its kind; nothing if there is no file.
fn start_of(path: &Path) -> io::Result<String> {
    let mut start = Vec::new();
    if path.exists() {
        File::open(path)?.take(1 << 16).read_to_end(&mut start)?;
    }
    Ok(String::from_utf8_lossy(&start).into_owned())
}

/// The files of runs and studies are written by those alone.
fn owner(path: &Path) -> Option<&'static str> {
    let (folder, name) = (parent(path), path.file_name()?.to_str().unwrap_or_default());
    // Of a run that cannot be read, any file may be one of its own.
    let is_written = || Run::open(folder).map_or(path.exists(), |run| run.record.writes(name));
    if Run::is_file(path)
        || (is_run(folder) && (name == DESCRIPTION || is_written()))
        || (path.exists() && folder.ends_with(INPUTS) && is_run(parent(folder)))
    {
        Some("a run")
    } else {
        (Manifest::is_in(folder) && study::FILES.contains(&name)).then_some("a study")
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
