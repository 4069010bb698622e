//! `experience.bin`: a header, the run's record, and its job's state; see `docs/storage.md`.

use std::cmp::Ordering;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Job;
use super::format::{Version, decode, encode};
use super::record::Record;
use crate::harness::Error;
use crate::harness::solver::Solver;

pub(super) const FILE: &str = "experience.bin";
const MAGIC: [u8; 8] = *b"ROOKLAB\0";

#[derive(Serialize, Deserialize)]
struct Header {
    magic: [u8; 8],
    version: u32,
    checksum: u32,
    length: u64,
}

impl Header {
    const BYTES: usize = 24;
}

/// A checkpoint whose header and checksum hold. The state is left for its job to decode.
pub(crate) struct Stored {
    pub version: Version,
    pub(super) record: Record,
    state: Vec<u8>,
}

impl Stored {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let (version, mut state) = payload(path)?;
        let mut rest = &state[..];
        let record = Record::decode(&mut rest, version)
            .map_err(|cause| Error::Damaged { path: path.into(), cause })?;
        state.drain(..state.len() - rest.len());
        Ok(Self { version, record, state })
    }

    pub(crate) const fn seed(&self) -> u64 {
        self.record.seed
    }

    /// The job's state, which `T` must take up wholly.
    pub(crate) fn state<T: DeserializeOwned>(&self) -> Result<T, String> {
        let mut rest = &self.state[..];
        let state = decode(&mut rest)?;
        if rest.is_empty() { Ok(state) } else { Err("it has stray bytes".into()) }
    }

    /// The command among its settings, which must be given again before it can run.
    pub(crate) fn solver(&self) -> Option<Solver> {
        Some(Solver::Stored(self.record.settings.get(Solver::KEY)?.as_str()?.to_owned()))
    }

    /// The settings that the job described, from version 2 on.
    pub(crate) fn settings<T: DeserializeOwned>(&self) -> Result<T, String> {
        self.record.settings.clone().try_into().map_err(|error| error.message().to_owned())
    }
}

/// The whole file.
pub(super) fn write(record: &Record, job: &dyn Job) -> Vec<u8> {
    let mut bytes = vec![0; Header::BYTES];
    record.encode(&mut bytes);
    job.store(&mut bytes);
    let (room, payload) = bytes.split_at_mut(Header::BYTES);
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    let mut header = Vec::new();
    encode(
        &Header { magic: MAGIC, version: Version::LATEST as u32, checksum, length },
        &mut header,
    );
    room.copy_from_slice(&header);
    bytes
}

fn payload(path: &Path) -> Result<(Version, Vec<u8>), Error> {
    let damaged = |cause: &str| Error::Damaged { path: path.to_owned(), cause: cause.to_owned() };
    let unreadable = Error::io("read", path);
    let mut file = File::open(path).map_err(&unreadable)?;
    let mut start = Vec::new();
    file.by_ref().take(Header::BYTES as u64).read_to_end(&mut start).map_err(&unreadable)?;
    if !start.starts_with(&MAGIC) && !MAGIC.starts_with(&start) {
        return Err(Error::NotExperience(path.to_owned()));
    }
    let Header { version, checksum, length, .. } =
        decode(&mut &start[..]).map_err(|_| damaged("it is cut short"))?;
    let version = Version::from_repr(version).ok_or_else(|| match version {
        0 => damaged("there is no format version 0"),
        _ => Error::Newer { path: path.to_owned(), novelty: format!("format version {version}") },
    })?;
    let mut payload = Vec::new();
    file.take(length.saturating_add(1)).read_to_end(&mut payload).map_err(&unreadable)?;
    match (payload.len() as u64).cmp(&length) {
        Ordering::Less => Err(damaged("it is cut short")),
        Ordering::Greater => Err(damaged("it is longer than it says")),
        _ if crc32fast::hash(&payload) != checksum => Err(damaged("its checksum does not match")),
        Ordering::Equal => Ok((version, payload)),
    }
}

/// Whether `path` is a file that starts as experience does.
pub(super) fn is_experience(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == MAGIC
}
