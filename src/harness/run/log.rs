//! A run's files for people, none of which is ever written over an edit.
//!
//! Logs are CSV files that only grow, and that a checkpoint marks so that resuming can cut them back.
//! Views, such as `run.toml`, are written anew at each checkpoint.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::harness::console::warn;
use crate::harness::{Error, files};

/// A log's file name and header. Each of its rows starts with the number of a round.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LogSpec {
    pub name: &'static str,
    pub header: &'static str,
}

/// The part of a log that a checkpoint vouches for.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct LogPrefix {
    pub name: String,
    pub length: u64,
    pub checksum: u32,
}

impl LogPrefix {
    fn of_header(spec: LogSpec) -> Self {
        let mut prefix = Self { name: spec.name.to_owned(), length: 0, checksum: 0 };
        prefix.extend(format!("{}\n", spec.header).as_bytes());
        prefix
    }

    /// Whether it vouches for no row of the logs in `specs`.
    pub(crate) fn is_blank(&self, specs: &[LogSpec]) -> bool {
        let own = specs.iter().find(|spec| spec.name == self.name);
        own.is_some_and(|&spec| self.length == Self::of_header(spec).length)
    }

    fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        self.checksum = hasher.finalize();
        self.length += bytes.len() as u64;
    }

    /// How the file at `path` compares with it.
    pub(super) fn check(&self, path: &Path) -> io::Result<LogState> {
        Ok(if self.starts(open(path)?)? {
            LogState::Exact
        } else if self.starts(&plain_rows(open(path)?)?[..])? {
            LogState::OtherLineEnds
        } else {
            LogState::Edited
        })
    }

    /// The rows that it vouches for in a file of that `state`, or all rows of an edited one.
    pub(super) fn read(&self, path: &Path, state: LogState) -> io::Result<Box<dyn BufRead>> {
        Ok(match state {
            LogState::Exact => Box::new(open(path)?.take(self.length)),
            LogState::OtherLineEnds => {
                Box::new(Cursor::new(plain_rows(open(path)?)?).take(self.length))
            }
            LogState::Edited => Box::new(Cursor::new(plain_rows(open(path)?)?)),
        })
    }

    /// Whether `rows` start with these bytes. It reads no further than those.
    fn starts(&self, rows: impl BufRead) -> io::Result<bool> {
        let mut found = Self::default();
        let mut reader = rows.take(self.length);
        while let bytes @ [_, ..] = reader.fill_buf()? {
            found.extend(bytes);
            let read = bytes.len();
            reader.consume(read);
        }
        Ok((found.length, found.checksum) == (self.length, self.checksum))
    }
}

/// Whether a file still starts with the rows that a run wrote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LogState {
    Exact,
    /// It does but for what git or a spreadsheet has made of its line ends.
    OtherLineEnds,
    Edited,
}

/// The open logs of a run.
pub(crate) struct Logs(Vec<Log>);

struct Log {
    spec: LogSpec,
    path: PathBuf,
    file: File,
    /// Rows that wait for [`Logs::flush`], so that none is written without the right to.
    waiting: Vec<u8>,
    /// Of its header. A log keeps the columns that it began with, which may be fewer than its spec has.
    columns: usize,
    /// Its written rows are to go first.
    is_cleared: bool,
    prefix: LogPrefix,
}

impl Logs {
    /// Writes logs that hold only their headers.
    pub(crate) fn create(folder: &Path, specs: &[LogSpec]) -> Result<Vec<LogPrefix>, Error> {
        specs.iter().map(|&spec| start(&folder.join(spec.name), spec)).collect()
    }

    /// Opens the logs as they stood at `prefixes`. Unless the run was `closed`, rows beyond them were
    /// written before a kill, and go.
    pub(crate) fn open(
        folder: &Path,
        specs: &[LogSpec],
        prefixes: &[LogPrefix],
        closed: bool,
    ) -> Result<Self, Error> {
        let mut logs = Vec::new();
        for &spec in specs {
            let path = folder.join(spec.name);
            let prefix = match prefixes.iter().find(|prefix| prefix.name == spec.name) {
                Some(prefix) if keep(&path, prefix, closed)? => prefix.clone(),
                Some(_) => start(&path, spec)?,
                None => start_beside(&path, spec)?,
            };
            logs.push(Log::open(spec, path, prefix)?);
        }
        Ok(Self(logs))
    }

    /// Appends `rows`, whose fields are in the order of the header.
    pub(crate) fn append(
        &mut self,
        spec: LogSpec,
        rows: impl IntoIterator<Item = impl Serialize>,
    ) -> Result<(), Error> {
        let log = self
            .0
            .iter_mut()
            .find(|log| log.prefix.name == spec.name)
            .expect("one of the job's logs");
        log.append(rows).map_err(|error| Error::io("write", &log.path)(error.into()))
    }

    /// Drops all rows, for a job that starts again.
    pub(crate) fn clear(&mut self) {
        for log in &mut self.0 {
            (log.waiting, log.is_cleared) = (Vec::new(), true);
        }
    }

    pub(crate) fn are_cleared(&self) -> bool {
        self.0.iter().any(|log| log.is_cleared)
    }

    /// Whether no row has been written.
    pub(crate) fn are_empty(&self) -> bool {
        self.0.iter().all(|log| log.prefix.is_blank(&[log.spec]))
    }

    /// Writes the rows that have been appended.
    pub(crate) fn flush(&mut self) -> Result<(), Error> {
        for log in &mut self.0 {
            if std::mem::take(&mut log.is_cleared) {
                log.prefix = LogPrefix::of_header(log.spec);
                cut(&log.file, log.prefix.length).map_err(Error::io("write", &log.path))?;
            }
            log.file.write_all(&log.waiting).map_err(Error::io("write", &log.path))?;
            log.prefix.extend(&std::mem::take(&mut log.waiting));
        }
        Ok(())
    }

    /// Puts the written rows on the disk.
    pub(crate) fn sync(&self) -> Result<(), Error> {
        self.0
            .iter()
            .try_for_each(|log| files::sync(&log.file).map_err(Error::io("write", &log.path)))
    }

    /// How far the written rows reach.
    pub(crate) fn prefixes(&self) -> Vec<LogPrefix> {
        self.0.iter().map(|log| log.prefix.clone()).collect()
    }
}

impl Log {
    /// Cuts the file back to `prefix`.
    fn open(spec: LogSpec, path: PathBuf, prefix: LogPrefix) -> Result<Self, Error> {
        // Windows cuts no file that is open only for appending.
        let file = File::options().write(true).open(&path).map_err(Error::io("write", &path))?;
        cut(&file, prefix.length).map_err(Error::io("write", &path))?;
        let header =
            csv::Reader::from_path(&path).and_then(|mut csv| Ok(csv.byte_headers()?.len()));
        let columns = header.map_err(|error| Error::io("read", &path)(error.into()))?;
        Ok(Self { spec, path, file, waiting: Vec::new(), columns, is_cleared: false, prefix })
    }

    fn append(&mut self, rows: impl IntoIterator<Item = impl Serialize>) -> csv::Result<()> {
        let mut whole = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        rows.into_iter().try_for_each(|row| whole.serialize(row))?;
        let whole = whole.into_inner().map_err(csv::IntoInnerError::into_error)?;
        if self.columns == self.spec.header.split(',').count() {
            self.waiting.extend(whole);
            return Ok(());
        }
        let mut narrow = csv::Writer::from_writer(&mut self.waiting);
        for row in
            csv::ReaderBuilder::new().has_headers(false).from_reader(&whole[..]).byte_records()
        {
            narrow.write_record(row?.iter().take(self.columns))?;
        }
        Ok(narrow.flush()?)
    }
}

fn open(path: &Path) -> io::Result<BufReader<File>> {
    File::open(path).map(|file| BufReader::with_capacity(1 << 16, file))
}

fn cut(mut file: &File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    file.seek(SeekFrom::End(0)).map(drop)
}

fn start(path: &Path, spec: LogSpec) -> Result<LogPrefix, Error> {
    files::replace(path, format!("{}\n", spec.header).as_bytes())?;
    Ok(LogPrefix::of_header(spec))
}

/// Starts a log that a run of an older release did not have, and so may have a user's file in its place.
fn start_beside(path: &Path, spec: LogSpec) -> Result<LogPrefix, Error> {
    if fs::read(path).is_ok_and(|found| found.trim_ascii() != spec.header.as_bytes()) {
        make_room(path)?;
    }
    start(path, spec)
}

/// Sets aside a user's file whose name a run has come to need.
pub(crate) fn make_room(path: &Path) -> Result<(), Error> {
    let aside = files::free_name(path, "earlier");
    fs::rename(path, &aside).map_err(Error::io("write", path))?;
    warn(format!("the run now writes {}, so yours is kept as {}", path.display(), aside.display()));
    Ok(())
}

/// Whether the log still starts with `prefix`, byte for byte once this returns. Whatever a person
/// put in it is set aside.
fn keep(path: &Path, prefix: &LogPrefix, closed: bool) -> Result<bool, Error> {
    let (shown, unreadable) = (path.display(), Error::io("check", path));
    let state = match prefix.check(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            warn(format!("{shown} is missing, so a new one starts with the next row"));
            return Ok(false);
        }
        checked => checked.map_err(&unreadable)?,
    };
    let aside = || files::free_name(path, "edited");
    if state == LogState::Edited {
        let aside = aside();
        fs::rename(path, &aside).map_err(unreadable)?;
        let aside = aside.display();
        warn(format!(
            "{shown} was edited, so it is kept as {aside} and a new one starts with the next row"
        ));
        return Ok(false);
    }
    if state == LogState::OtherLineEnds {
        files::replace(path, &open(path).and_then(plain_rows).map_err(&unreadable)?)?;
    }
    let mut rest = open(path).map_err(&unreadable)?;
    rest.seek(SeekFrom::Start(prefix.length)).map_err(&unreadable)?;
    let rest: Vec<_> = rest.split(b'\n').collect::<Result<_, _>>().map_err(&unreadable)?;
    // Our rows start with a digit; a power cut can leave zeros.
    let is_ours = |line: &[u8]| !closed && matches!(line[0], b'0'..=b'9' | 0);
    if !rest.iter().all(|line| line.trim_ascii().is_empty() || is_ours(line)) {
        let aside = aside();
        fs::copy(path, &aside).map_err(&unreadable)?;
        warn(format!(
            "{shown} has rows that the run did not write; that version is kept as {}",
            aside.display()
        ));
    }
    Ok(true)
}

/// A file with each line ending in LF, and without a byte-order mark. No cell of a log holds a CR,
/// so this is all of the file that counts.
fn plain_rows(file: impl BufRead) -> io::Result<Vec<u8>> {
    let mut rows = Vec::new();
    for line in file.split(b'\n') {
        let line = line?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        let end = line.iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1);
        rows.try_reserve(end + 1)?;
        rows.extend(line[..end].iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }));
        rows.push(b'\n');
    }
    Ok(rows)
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_line_ends_read_alike() {
        for saved in ["a,b\n1,2\n", "a,b\r\n1,2\r\n", "a,b\r1,2\r", "\u{feff}a,b\r\r\n1,2"] {
            assert_eq!(plain_rows(saved.as_bytes()).unwrap(), b"a,b\n1,2\n");
        }
    }
}
