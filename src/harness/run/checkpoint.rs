//! `experience.bin`: a header, the run's record, and its job's state; see `docs/storage.md`.
//! No other file knows of bincode.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use bincode::config::{self, Config};
use bincode::error::DecodeError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::cost::Ancestry;
use super::goal::{Target, Total};
use super::job::{Description, Job, Revision};
use super::log::LogPrefix;
use super::view::Views;
use crate::harness::solver::{Program, Solver};
use crate::harness::{Error, Profile};

pub(super) const FILE: &str = "experience.bin";
const MAGIC: [u8; 8] = *b"ROOKLAB\0";

/// A version of the format. All are read, and the latest is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::FromRepr)]
#[repr(u32)]
pub(crate) enum Version {
    V1 = 1,
    V2,
    V3,
    V4,
}

impl Version {
    pub(crate) const LATEST: Self = Self::V4;
}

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

/// What the loop keeps about a run, beside the state of its job.
#[derive(Debug, Clone, Default)]
pub(super) struct Record {
    /// The puzzle's [`Profile::tag`].
    pub tag: u32,
    /// The version of the program that started the run.
    pub program: String,
    pub seed: u64,
    /// The runs that it started from, as the user spelt them.
    pub sources: Vec<String>,
    pub ancestry: Ancestry,
    pub target: Target,
    pub logs: Vec<LogPrefix>,
    /// Its writer ended in order, so rows beyond the prefixes are not the writer's.
    pub closed: bool,
    /// Empty in version 1, where each job's state holds its settings.
    pub settings: toml::Table,
    /// All that have worked on it. Empty in version 1, which had only first revisions.
    pub revisions: BTreeSet<Revision>,
    pub code: Code,
    pub views: Views,
}

impl Record {
    /// That of a job which this program has just made.
    pub(super) fn new(puzzle: &Profile, job: &Description) -> Self {
        Self {
            tag: puzzle.tag,
            program: env!("CARGO_PKG_VERSION").to_owned(),
            settings: job.settings.clone(),
            revisions: job.revisions.iter().cloned().collect(),
            ..Self::default()
        }
    }

    /// Appends it in the latest format. Each version adds its fields to those of the one before.
    fn encode(&self, bytes: &mut Vec<u8>) {
        let Self { tag, program, seed, sources, ancestry, target, logs, closed, .. } = self;
        let rounds = target.total.map(|total| total.rounds);
        encode(&(tag, program, seed, sources.first(), rounds, target.more, logs, closed), bytes);
        // TOML takes a new setting without a change of format.
        let effort = target.total.map_or(0, |total| total.effort);
        encode(&(effort, self.settings.to_string(), &self.revisions), bytes);
        encode(&(sources.get(1..).unwrap_or_default(), ancestry), bytes);
        encode(&(&self.code, &self.views), bytes);
    }

    /// Takes a record of any version off the start of `bytes`.
    fn decode(bytes: &mut &[u8], version: Version) -> Result<Self, String> {
        let (tag, program, seed, first_source): (_, _, _, Option<String>) = decode(bytes)?;
        let (rounds, more, logs, closed): (Option<u32>, Option<u32>, _, bool) = decode(bytes)?;
        let (effort, settings, revisions): (u64, String, _) =
            if version >= Version::V2 { decode(bytes)? } else { Default::default() };
        let (other_sources, ancestry): (Vec<String>, _) = if version >= Version::V3 {
            decode(bytes)?
        } else {
            (Vec::new(), Ancestry::unrecorded(first_source.is_some()))
        };
        let (code, views) =
            if version >= Version::V4 { decode(bytes)? } else { Default::default() };
        let target = Target {
            total: rounds.map(|rounds| Total { rounds, effort }),
            // Version 1 kept `--more` after its command had ended.
            more: more.filter(|_| version > Version::V1 || !closed),
        };
        let sources = first_source.into_iter().chain(other_sources).collect();
        let settings = settings.parse().or(Err("its settings cannot be decoded"))?;
        Ok(Self {
            tag,
            program,
            seed,
            sources,
            ancestry,
            target,
            logs,
            closed,
            settings,
            revisions,
            code,
            views,
        })
    }

    /// Whether the algorithm of `new` has worked on the run, but never in that revision.
    fn is_revised(&self, new: &Revision) -> bool {
        !self.revisions.contains(new)
            && self.revisions.iter().any(|old| old.algorithm == new.algorithm)
    }

    /// Notes that `revisions` are about to work, and returns those that replace earlier ones.
    pub(super) fn admit(&mut self, revisions: &[Revision]) -> Vec<Revision> {
        let changed = revisions.iter().filter(|new| self.is_revised(new)).cloned().collect();
        self.revisions.extend(revisions.iter().cloned());
        changed
    }

    /// The parts of the user's own code in which `job` and its `solver` differ from the run's.
    pub(super) fn changed_code(&self, job: &Description, solver: Option<&Program>) -> Vec<String> {
        let changes = solver.map(|solver| self.code.changes(solver)).unwrap_or_default();
        if !changes.is_empty() {
            return changes;
        }
        // Before format 4, a solver's revision is all that is known of its files.
        let revised = job.revisions.iter().filter(|new| job.is_users(new) && self.is_revised(new));
        let name = |new: &Revision| match solver {
            Some(_) => format!("a file that `{}` names", new.algorithm),
            None => format!("the revision of {}", new.algorithm),
        };
        revised.map(name).collect()
    }

    /// The text of `run.toml`, as it is written beside a checkpoint of this `version`.
    pub(super) fn description(&self, puzzle: &Profile, version: Version) -> String {
        let mut table = toml::Table::new();
        table.insert("program".into(), format!("rooklab {}", self.program).into());
        table.insert("format".into(), (version as u32).into());
        table.insert("problem".into(), puzzle.name.into());
        table.insert("seed".into(), (self.seed as i64).into());
        match &self.sources[..] {
            [] => None,
            [source] => table.insert("from".into(), source.as_str().into()),
            sources => table.insert("from".into(), sources.to_vec().into()),
        };
        table.insert("settings".into(), self.settings.clone().into());
        let mut revisions = BTreeMap::<_, Vec<_>>::new();
        for Revision { algorithm, number } in &self.revisions {
            revisions.entry(algorithm.as_str()).or_default().push(*number);
        }
        if version > Version::V1 {
            table.insert("revisions".into(), revisions.into());
        }
        if !self.code.files.is_empty() {
            let files = self.code.files.values();
            let digests = files.map(|it| (it.name.clone(), format!("{:016x}", it.digest).into()));
            table.insert("sources".into(), digests.collect::<toml::Table>().into());
        }
        format!("# For people to read. Resuming uses experience.bin alone.\n{table}")
    }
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

    /// What would be read if a new `job` were written.
    pub(super) fn of(job: &dyn Job, puzzle: &Profile) -> Self {
        let mut state = Vec::new();
        job.store(&mut state);
        Self { version: Version::LATEST, record: Record::new(puzzle, &job.describe()), state }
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

/// Appends `value` to `bytes`.
pub(crate) fn encode(value: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, config::legacy())
        .expect("stored types are plain data, and memory takes every write");
}

/// Takes a value off the start of `bytes`.
fn decode<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, String> {
    // Bincode allocates what a length claims, up to a limit that has to be a constant.
    const SMALL: usize = 1 << 24;
    const LARGE: usize = 1 << 28;
    let (value, length) = match bytes.len() {
        ..SMALL => within(bytes, config::legacy().with_limit::<SMALL>()),
        SMALL..LARGE => within(bytes, config::legacy().with_limit::<LARGE>()),
        _ => within(bytes, config::legacy().with_limit::<{ u32::MAX as usize }>()),
    }?;
    *bytes = &bytes[length..];
    Ok(value)
}

fn within<T: DeserializeOwned>(bytes: &[u8], config: impl Config) -> Result<(T, usize), String> {
    bincode::serde::decode_from_slice(bytes, config).map_err(|error| match error {
        DecodeError::OtherString(cause) => cause,
        _ => "its contents cannot be decoded".to_owned(),
    })
}
