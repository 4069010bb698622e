//! CSV files that only grow, and that a checkpoint marks so that resuming can cut them back.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::harness::Error;
use crate::harness::files::{self, Warn};

/// A log's file name and header. Each of its rows starts with the number of a round.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LogSpec {
    pub name: &'static str,
    pub header: &'static str,
}

/// The part of a log that a checkpoint vouches for.
#[derive(Debug, Clone)]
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

    /// Whether `file` starts with the marked bytes. It reads no further than those.
    pub(super) fn starts(&self, file: impl Read) -> io::Result<bool> {
        let mut found = Self { name: String::new(), length: 0, checksum: 0 };
        let mut reader = BufReader::with_capacity(1 << 16, file.take(self.length));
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
    path: PathBuf,
    file: BufWriter<File>,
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
                Some(prefix)
                    if keep(&path, prefix, closed, warn).map_err(Error::io("check", &path))? =>
                {
                    prefix.clone()
                }
                _ => start(&path, spec)?,
            };
            let file = File::options().append(true).open(&path);
            let file = file.and_then(|file| file.set_len(prefix.length).map(|()| file));
            Ok(Log { file: BufWriter::new(file.map_err(Error::io("write", &path))?), path, prefix })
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
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        let write = || {
            rows.into_iter().try_for_each(|row| csv.serialize(row))?;
            csv.flush()?;
            log.prefix.extend(csv.get_ref());
            log.file.write_all(csv.get_ref())
        };
        write().map_err(Error::io("write", &log.path))
    }

    /// Puts all rows on the disk, and marks how far they reach.
    pub(super) fn sync(&mut self) -> Result<Vec<LogPrefix>, Error> {
        let sync = |log: &mut Log| {
            let synced = log.file.flush().and_then(|()| log.file.get_ref().sync_data());
            synced.map(|()| log.prefix.clone()).map_err(Error::io("write", &log.path))
        };
        self.0.iter_mut().map(sync).collect()
    }
}

fn start(path: &Path, spec: LogSpec) -> Result<LogPrefix, Error> {
    files::replace(path, format!("{}\n", spec.header).as_bytes())?;
    Ok(LogPrefix::of_header(spec))
}

/// Whether the log still starts with its marked rows. Whatever a person put in it is set aside.
fn keep(path: &Path, prefix: &LogPrefix, closed: bool, warn: Warn) -> io::Result<bool> {
    let shown = path.display();
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            warn(format!("{shown} is missing; a new one takes the rows from here on"));
            return Ok(false);
        }
        opened => opened?,
    };
    if !prefix.starts(&mut file)? {
        let aside = free_name(path);
        fs::rename(path, &aside)?;
        let aside = aside.display();
        warn(format!(
            "{shown} was edited; it is now {aside}, and a new one takes the rows from here on"
        ));
        return Ok(false);
    }
    // Our rows start with a digit; a power cut can leave zeros.
    let is_ours = |line: &[u8]| !closed && matches!(line, [b'0'..=b'9' | 0, ..]);
    for line in BufReader::new(file).split(b'\n') {
        if !is_ours(&line?) {
            let aside = free_name(path);
            fs::copy(path, &aside)?;
            warn(format!("{shown} was added to; that version is now {}", aside.display()));
            break;
        }
    }
    Ok(true)
}

fn free_name(path: &Path) -> PathBuf {
    let mut names = (1..u32::MAX).map(|number| path.with_extension(format!("edited-{number}.csv")));
    names.find(|name| !name.exists()).unwrap_or_default()
}
