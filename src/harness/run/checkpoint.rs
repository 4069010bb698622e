//! The bytes of `experience.bin`; see `docs/formats.md`. No other module knows of bincode.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bincode::config::{self, Config};
use bincode::error::DecodeError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Kind;
use super::goal::Plan;
use super::log::Mark;
use crate::harness::Error;

pub(super) const FILE: &str = "experience.bin";
pub(super) const VERSION: u32 = 1;
const MAGIC: &[u8; 8] = b"ROOKLAB\0";
const HEADER: usize = 24;

/// What the loop keeps about a run. The job's own state follows it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub kind: Kind,
    /// The version of the program that started the run.
    pub program: String,
    pub seed: u64,
    /// The run that it started from, as the user spelt it.
    pub from: Option<String>,
    pub plan: Plan,
    pub logs: Vec<Mark>,
    /// Its writer ended in order, so rows beyond the marks are not the writer's.
    pub closed: bool,
}

pub(super) fn encode(record: &Record, job: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![0; HEADER];
    bincode::serde::encode_into_std_write((record, job), &mut bytes, config::legacy())
        .expect("stored types are plain data, and memory takes every write");
    let (header, payload) = bytes.split_at_mut(HEADER);
    let (length, checksum) = (payload.len() as u64, crc32fast::hash(payload));
    let fields =
        [&MAGIC[..], &VERSION.to_le_bytes(), &checksum.to_le_bytes(), &length.to_le_bytes()];
    header.copy_from_slice(&fields.concat());
    bytes
}

/// The payload of a file, once its header and checksum hold.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let damaged = |cause: &str| Error::Damaged { path: path.to_owned(), cause: cause.to_owned() };
    let unreadable = Error::io("read", path);
    let mut file = File::open(path).map_err(&unreadable)?;
    let mut header = Vec::new();
    file.by_ref().take(HEADER as u64).read_to_end(&mut header).map_err(&unreadable)?;
    if !header.starts_with(MAGIC) && !MAGIC.starts_with(&header) {
        return Err(Error::NotExperience(path.to_owned()));
    }
    if header.len() < HEADER {
        return Err(damaged("it is cut short"));
    }
    let field = |at: usize, bytes: usize| {
        header[at..at + bytes].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
    };
    let (version, checksum, length) = (field(8, 4) as u32, field(12, 4) as u32, field(16, 8));
    if version > VERSION {
        return Err(Error::Newer { path: path.to_owned(), version });
    } else if version < VERSION {
        return Err(damaged("there is no format version 0"));
    }

    let mut payload = Vec::new();
    file.take(length.saturating_add(1)).read_to_end(&mut payload).map_err(&unreadable)?;
    match (payload.len() as u64).cmp(&length) {
        std::cmp::Ordering::Less => Err(damaged("it is cut short")),
        std::cmp::Ordering::Greater => Err(damaged("it is longer than it says")),
        _ if crc32fast::hash(&payload) != checksum => Err(damaged("its checksum does not match")),
        std::cmp::Ordering::Equal => Ok(payload),
    }
}

/// The value at the start of `bytes`, and the number of bytes that it takes.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, usize), String> {
    fn within<T: DeserializeOwned>(
        bytes: &[u8],
        config: impl Config,
    ) -> Result<(T, usize), String> {
        bincode::serde::decode_from_slice(bytes, config).map_err(|error| match error {
            DecodeError::OtherString(cause) => cause,
            _ => "its contents cannot be decoded".to_owned(),
        })
    }
    // Bincode allocates what a length claims, up to a limit that has to be a constant.
    const SMALL: usize = 1 << 24;
    const LARGE: usize = 1 << 28;
    match bytes.len() {
        ..SMALL => within(bytes, config::legacy().with_limit::<SMALL>()),
        SMALL..LARGE => within(bytes, config::legacy().with_limit::<LARGE>()),
        _ => within(bytes, config::legacy().with_limit::<{ u32::MAX as usize }>()),
    }
}

/// Whether `path` is a file that starts as experience does.
pub(super) fn is_experience(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *MAGIC
}
