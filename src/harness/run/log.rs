//! CSV files that only grow, and that a checkpoint marks so that resuming can cut them back.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::rows::PlainRows;
use crate::harness::Error;
use crate::harness::files::{self, Warn};

/// A log's file name and header. Each of its rows starts with the number of a round.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LogSpec {
    pub name: &'static str,
    pub header: &'static str,
}

/// The part of a log that a checkpoint vouches for. Checkpoints hold this as it is.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct LogPrefix {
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

    fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        self.checksum = hasher.finalize();
        self.length += bytes.len() as u64;
    }

    /// Whether `rows` start with these bytes. It reads no further than those.
    pub(super) fn starts(&self, rows: impl BufRead) -> io::Result<bool> {
        let mut found = Self { name: String::new(), length: 0, checksum: 0 };
        let mut reader = rows.take(self.length);
        while let bytes @ [_, ..] = reader.fill_buf()? {
            found.extend(bytes);
            let read = bytes.len();
            reader.consume(read);
        }
        Ok((found.length, found.checksum) == (self.length, self.checksum))
    }
}

/// The open logs of a run.
pub(crate) struct Logs(Vec<Log>);

struct Log {
    spec: LogSpec,
    path: PathBuf,
    file: File,
    /// Rows that wait for [`Logs::flush`], so that none is written without the right to.
    waiting: Vec<u8>,
    /// Its written rows are to go first.
    is_cleared: bool,
    prefix: LogPrefix,
}

impl Logs {
    /// Writes logs that hold only their headers.
    pub(super) fn create(folder: &Path, specs: &[LogSpec]) -> Result<Vec<LogPrefix>, Error> {
        specs.iter().map(|&spec| start(&folder.join(spec.name), spec)).collect()
    }

    /// Opens the logs as they stood at `prefixes`. Unless the run was `closed`, rows beyond them were
    /// written before a kill, and go.
    pub(super) fn open(
        folder: &Path,
        specs: &[LogSpec],
        prefixes: &[LogPrefix],
        closed: bool,
        warn: Warn,
    ) -> Result<Self, Error> {
        let open = |&spec: &LogSpec| {
            let path = folder.join(spec.name);
            let prefix = prefixes.iter().find(|prefix| prefix.name == spec.name);
            let prefix = match prefix {
                Some(prefix) if keep(&path, prefix, closed, warn)? => prefix.clone(),
                _ => start(&path, spec)?,
            };
            // Windows cuts no file that is open only for appending.
            let file = File::options().write(true).open(&path);
            let file = file.and_then(|file| cut(&file, prefix.length).map(|()| file));
            let file = file.map_err(Error::io("write", &path))?;
            Ok(Log { spec, path, file, waiting: Vec::new(), is_cleared: false, prefix })
        };
        specs.iter().map(open).collect::<Result<_, _>>().map(Self)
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
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(&mut log.waiting);
        let written = rows.into_iter().try_for_each(|row| csv.serialize(row));
        written
            .map_err(Into::into)
            .and_then(|()| csv.flush())
            .map_err(Error::io("write", &log.path))
    }

    /// Drops all rows, for a job that starts again.
    pub(crate) fn clear(&mut self) {
        for log in &mut self.0 {
            (log.waiting, log.is_cleared) = (Vec::new(), true);
        }
    }

    pub(super) fn are_cleared(&self) -> bool {
        self.0.iter().any(|log| log.is_cleared)
    }

    /// Whether no row has been written.
    pub(super) fn are_empty(&self) -> bool {
        self.0.iter().all(|log| log.prefix.length == LogPrefix::of_header(log.spec).length)
    }

    /// Writes the rows that have been appended.
    pub(super) fn flush(&mut self) -> Result<(), Error> {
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

    /// Puts the written rows on the disk, and says how far they reach.
    pub(super) fn sync(&self) -> Result<Vec<LogPrefix>, Error> {
        let sync = |log: &Log| {
            files::sync(&log.file)
                .map(|()| log.prefix.clone())
                .map_err(Error::io("write", &log.path))
        };
        self.0.iter().map(sync).collect()
    }
}

fn cut(mut file: &File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    file.seek(SeekFrom::End(0)).map(drop)
}

fn start(path: &Path, spec: LogSpec) -> Result<LogPrefix, Error> {
    files::replace(path, format!("{}\n", spec.header).as_bytes())?;
    Ok(LogPrefix::of_header(spec))
}

/// Whether the log still starts with `prefix`, byte for byte once this returns. Whatever a person
/// put in it is set aside.
fn keep(path: &Path, prefix: &LogPrefix, closed: bool, warn: Warn) -> Result<bool, Error> {
    let (shown, unreadable) = (path.display(), Error::io("check", path));
    let mut rows = match PlainRows::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            warn(format!("{shown} is missing; a new one takes the rows from here on"));
            return Ok(false);
        }
        opened => opened.map_err(&unreadable)?,
    };
    let aside = || files::free_name(path, "edited");
    if !prefix.starts(&mut rows).map_err(&unreadable)? {
        drop(rows);
        let aside = aside();
        fs::rename(path, &aside).map_err(unreadable)?;
        let aside = aside.display();
        warn(format!(
            "{shown} was edited; it is now {aside}, and a new one takes the rows from here on"
        ));
        return Ok(false);
    }
    // Our rows start with a digit; a power cut can leave zeros.
    let is_ours = |line: &[u8]| line.is_empty() || !closed && matches!(line[0], b'0'..=b'9' | 0);
    let rest: Vec<_> = rows.split(b'\n').collect::<Result<_, _>>().map_err(&unreadable)?;
    if !rest.iter().all(|line| is_ours(line)) {
        let aside = aside();
        fs::copy(path, &aside).map_err(&unreadable)?;
        warn(format!("{shown} was added to; that version is now {}", aside.display()));
    }
    if !prefix.starts(BufReader::new(File::open(path).map_err(&unreadable)?)).map_err(unreadable)? {
        let plain = |out: &mut dyn Write| io::copy(&mut PlainRows::open(path)?, out).map(drop);
        files::replace_with(path, plain)?;
    }
    Ok(true)
}
