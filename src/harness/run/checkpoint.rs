//! `experience.bin` and `best.bin`: a header, the run's record, and its job's state; see
//! `docs/storage.md`.

use std::cmp::Ordering;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::job::{Job, Profile, Progress};
use super::log::{LogPrefix, LogState};
use super::record::{FORMAT, Record};
use crate::harness::files::Draft;
use crate::harness::settings::Declared;
use crate::harness::{Error, files};
use crate::input::quoted;
use crate::{codec, migrate};

pub(crate) const FILE: &str = "experience.bin";
/// The checkpoint of the run's best round.
pub(crate) const BEST: &str = "best.bin";
/// A new [`BEST`] waits here until a checkpoint has named its round.
const NEXT_BEST: &str = ".best.bin.next";
const MAGIC: [u8; 8] = *b"ROOKLAB\0";

#[derive(Serialize, Deserialize)]
struct Header {
    magic: [u8; 8],
    format: u32,
    checksum: u32,
    length: u64,
}

impl Header {
    const BYTES: usize = 24;
}

/// A run at its last checkpoint. It may be in progress.
pub(crate) struct Run {
    /// The folder or the file, as it was named.
    path: PathBuf,
    file: PathBuf,
    pub record: Record,
    /// Left for its puzzle to decode.
    pub state: Vec<u8>,
    /// Of each log in the record, once it has been asked for.
    log_states: Vec<OnceLock<LogState>>,
}

impl Run {
    /// `path` is a run folder or an experience file.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let file = if path.is_dir() { path.join(FILE) } else { path.to_owned() };
        if file.try_exists().is_ok_and(|exists| !exists) {
            if file.ends_with(BEST) && file.with_file_name(FILE).exists() {
                return Err(Error::unfit(path, "its run has kept no best epoch; name the folder"));
            }
            return Err(Error::NoRun(path.to_owned()));
        }
        let (format, payload) = read_payload(&file)?;
        let (record, state) = unpack(format, payload)
            .map_err(|cause| Error::Damaged { path: file.clone(), cause })?;
        let log_states = vec![OnceLock::new(); record.logs.len()];
        Ok(Self { path: path.to_owned(), file, record, state, log_states })
    }

    /// A new `job` as if it had been saved, so that another can be tried on it.
    pub(crate) fn in_memory(name: &str, record: Record, job: &impl Job) -> Self {
        let mut state = Vec::new();
        job.save(&mut state);
        Self { path: name.into(), file: name.into(), record, state, log_states: Vec::new() }
    }

    /// Whether `path` is an experience file, sound or not.
    pub(crate) fn is_file(path: &Path) -> bool {
        let mut start = [0; MAGIC.len()];
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == MAGIC
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is a run as it was at its best round, which cannot go on.
    pub(crate) fn is_best(&self) -> bool {
        self.file.ends_with(BEST)
    }

    /// The folder that holds its checkpoint and its logs.
    pub(crate) fn folder(&self) -> &Path {
        files::parent(&self.file)
    }

    /// Which of the `puzzles` it is a run of.
    pub(crate) fn puzzle(&self, puzzles: &[&'static Profile]) -> Result<&'static Profile, Error> {
        Profile::named(&self.record.spec.puzzle, puzzles, &self.file)
    }

    /// Fails unless it is a run of `puzzle`.
    pub(crate) fn check_puzzle(&self, puzzle: &Profile) -> Result<(), Error> {
        let Profile { name, command, .. } = puzzle;
        let found = &self.record.spec.puzzle;
        if found == name {
            return Ok(());
        }
        let cause =
            format!("this is a run of {}, not of `{command}`; name another folder", quoted(found));
        Err(Error::unfit(&self.file, cause))
    }

    /// Its settings. One that was added since it was stored has its default.
    pub(crate) fn settings<S: Declared>(&self) -> Result<S, Error> {
        let stored = &self.record.spec.settings;
        // Going on without a setting would give other results than the run was started for.
        if let Some(key) = S::unknown_key(stored) {
            let novelty = format!("setting {}", quoted(key));
            return Err(Error::Newer { path: self.file.clone(), novelty });
        }
        S::layered(&[stored]).map_err(|cause| self.damaged(cause))
    }

    pub(crate) fn history<H: DeserializeOwned>(&self) -> Result<H, Error> {
        H::deserialize(&self.record.history).map_err(|cause| self.damaged(cause))
    }

    /// The error for a stored value that no run can have.
    pub(crate) fn damaged(&self, cause: impl Display) -> Error {
        Error::Damaged { path: self.file.clone(), cause: cause.to_string() }
    }

    /// The first log that is missing, or no longer holds what the run wrote.
    pub(crate) fn edited_log(&self) -> Option<&str> {
        let mut names = self.record.logs.iter().map(|prefix| prefix.name.as_str());
        names.find(|name| !self.is_intact(name))
    }

    /// Whether the log called `name` holds what the run wrote.
    pub(crate) fn is_intact(&self, name: &str) -> bool {
        self.checked_log(name).is_some_and(|(_, state)| state != LogState::Edited)
    }

    /// A log as far as this checkpoint vouches for it, or all of it if someone has edited it.
    pub(crate) fn log(&self, name: &str) -> Result<Box<dyn BufRead>, Error> {
        let (path, none) = (self.folder().join(name), LogPrefix::default());
        let (prefix, state) = self.checked_log(name).unwrap_or((&none, LogState::Edited));
        prefix.read(&path, state).map_err(Error::io("read", &path))
    }

    /// The error for a log without the `rows` that are needed. A comparison leaves the run out.
    pub(crate) fn gap(&self, log: &str, rows: &str) -> Error {
        let usual = if self.folder().join(FILE).exists() {
            "restore it from a copy"
        } else {
            "a run's file can be compared only in its own folder"
        };
        let remedy = self.rest_of(log).unwrap_or_else(|| usual.to_owned());
        Error::Gap(format!("{} has no {rows}; {remedy}", self.folder().join(log).display()))
    }

    /// Says where resuming has put the edited versions of a log, if there are any.
    pub(crate) fn rest_of(&self, log: &str) -> Option<String> {
        let path = self.folder().join(log);
        let aside = (1..u32::MAX).map(|number| path.with_extension(format!("edited-{number}.csv")));
        let aside =
            aside.take_while(|it| it.exists()).map(|it| it.display().to_string()).join(" and ");
        (!aside.is_empty()).then(|| format!("the rest of its rows are in {aside}"))
    }

    /// The text of a view, unless it is missing or has been edited.
    pub(crate) fn view(&self, name: &str) -> Option<String> {
        let text = fs::read_to_string(self.folder().join(name)).ok()?;
        Some(text).filter(|text| !self.record.views.is_edit(name, text.as_bytes()))
    }

    fn checked_log(&self, name: &str) -> Option<(&LogPrefix, LogState)> {
        let mut logs = self.record.logs.iter().zip(&self.log_states);
        let (prefix, state) = logs.find(|(prefix, _)| prefix.name == name)?;
        let path = self.folder().join(name);
        Some((prefix, *state.get_or_init(|| prefix.check(&path).unwrap_or(LogState::Edited))))
    }
}

/// What a commit makes of [`BEST`].
#[derive(Clone, Copy)]
pub(crate) enum NewBest<'a> {
    None,
    /// The checkpoint itself. One file then has both names, which takes no time and no room.
    Same,
    Other(&'a Record, &'a [u8]),
}

/// Replaces the checkpoint in `folder`, so that a kill leaves the old one or the new one, and
/// [`recover_best`] can then bring the best into line with that.
pub(crate) fn commit(
    folder: &Path,
    record: &Record,
    job: &impl Job,
    best: NewBest,
) -> Result<(), Error> {
    let (path, next_best) = (folder.join(FILE), folder.join(NEXT_BEST));
    let bytes = pack(record, |bytes| job.save(bytes));
    let draft = Draft::with(&path, &bytes).map_err(Error::io("write", &path))?;
    match best {
        NewBest::None => {}
        NewBest::Same if draft.link(&next_best).is_ok() => {}
        // Some file systems have no links.
        NewBest::Same => files::replace(&next_best, &bytes)?,
        NewBest::Other(record, state) => {
            files::replace(&next_best, &pack(record, |bytes| bytes.extend(state)))?;
        }
    }
    draft.rename(&path).map_err(Error::io("write", &path))?;
    if !matches!(best, NewBest::None) {
        promote_best(folder)?;
    }
    files::sync_folder(folder);
    Ok(())
}

/// Finishes or takes back a commit that was killed.
pub(crate) fn recover_best(folder: &Path, progress: &Progress) -> Result<(), Error> {
    let next_best = folder.join(NEXT_BEST);
    match Run::open(&next_best) {
        Ok(next) if next.record.progress.completed == progress.best => promote_best(folder),
        Err(Error::NoRun(_)) => Ok(()),
        _ => fs::remove_file(&next_best).map_err(Error::io("remove", &next_best)),
    }
}

fn promote_best(folder: &Path) -> Result<(), Error> {
    let best = folder.join(BEST);
    fs::rename(folder.join(NEXT_BEST), &best).map_err(Error::io("write", &best))
}

/// A whole file, whose state `save` appends.
fn pack(record: &Record, save: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = vec![0; Header::BYTES];
    codec::encode(&serde_json::to_string(record).expect("a record is plain data"), &mut bytes);
    save(&mut bytes);

    let (room, payload) = bytes.split_at_mut(Header::BYTES);
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    let mut header = Vec::new();
    codec::encode(&Header { magic: MAGIC, format: FORMAT, checksum, length }, &mut header);
    room.copy_from_slice(&header);
    bytes
}

/// The format, and all that follows the header, if its length and its checksum hold.
fn read_payload(path: &Path) -> Result<(u32, Vec<u8>), Error> {
    let damaged = |cause: &str| Error::Damaged { path: path.to_owned(), cause: cause.to_owned() };
    let unreadable = Error::io("read", path);
    let mut file = File::open(path).map_err(&unreadable)?;
    let mut start = Vec::new();
    file.by_ref().take(Header::BYTES as u64).read_to_end(&mut start).map_err(&unreadable)?;
    if !start.starts_with(&MAGIC) && !MAGIC.starts_with(&start) {
        return Err(Error::NotExperience(path.to_owned()));
    }
    let Header { format, checksum, length, .. } =
        codec::decode(&mut &start[..]).map_err(|_| damaged("it is cut short"))?;
    if format > FORMAT {
        return Err(Error::Newer {
            path: path.to_owned(),
            novelty: format!("format version {format}"),
        });
    }

    let mut payload = Vec::new();
    file.take(length.saturating_add(1)).read_to_end(&mut payload).map_err(&unreadable)?;
    match (payload.len() as u64).cmp(&length) {
        Ordering::Less => Err(damaged("it is cut short")),
        Ordering::Greater => Err(damaged("it is longer than it says")),
        _ if crc32fast::hash(&payload) != checksum => Err(damaged("its checksum does not match")),
        Ordering::Equal => Ok((format, payload)),
    }
}

/// The record and the state.
fn unpack(format: u32, payload: Vec<u8>) -> Result<(Record, Vec<u8>), String> {
    let mut payload = if format < FORMAT { migrate::upgrade(format, &payload)? } else { payload };
    let mut state = &payload[..];
    let record = serde_json::from_str(&codec::decode::<String>(&mut state)?);
    payload.drain(..payload.len() - state.len());
    Ok((record.or(Err("its record cannot be read"))?, payload))
}
