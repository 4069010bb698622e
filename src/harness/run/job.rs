//! The state of a run, as the loop drives it.

use std::any::Any;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{Logs, SOLVER, flag_value};
use crate::harness::{Error, Profile};

/// Says whether to stop as soon as possible.
pub(crate) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Work that advances in short steps, through rounds such as epochs. Round 0 logs the state before
/// any work. Nothing in it may depend on the clock or on how many rounds are planned.
pub(crate) trait Job: Any {
    /// The puzzle that it belongs to.
    fn profile() -> &'static Profile
    where
        Self: Sized;

    /// Appends its state in the latest format, with [`super::encode`]. Its puzzle restores it.
    fn store(&self, bytes: &mut Vec<u8>);

    /// Does a fraction of a second's work. If `stop` cuts it short, it leaves no trace.
    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error>;

    /// What it is.
    fn describe(&self) -> Description;

    /// How far it has come. This is asked after every step.
    fn progress(&self) -> Progress;

    /// The names and contents of the files that are written anew at each checkpoint.
    fn views(&self) -> Vec<(&'static str, Vec<u8>)> {
        Vec::new()
    }
}

/// The settings, inputs and algorithms of a job.
#[derive(Default)]
pub(crate) struct Description {
    /// Its settings as resolved, by their flags. They are stored, and name a study's runs, so a
    /// setting that version 1 lacks is left out while it has its default.
    pub settings: toml::Table,
    /// The defaults of the settings that may be left out. Giving one contradicts nothing.
    pub defaults: toml::Table,
    /// The settings that its algorithm ignores, each with a reason such as "only beam search has
    /// a width". A user who gives one is warned.
    pub unused: Vec<(&'static str, &'static str)>,
    /// The algorithms that do its work, as this program has them.
    pub revisions: Vec<Revision>,
    pub inputs: Vec<InputCopy>,
    /// What decides its results, besides its settings, inputs and seed.
    pub extra_identity: Vec<(&'static str, String)>,
    /// What its user should be told on opening it.
    pub caveat: Option<String>,
}

impl Description {
    /// The command of the outside solver that does its work, if one does.
    pub(crate) fn solver(&self) -> Option<&str> {
        self.settings.get(SOLVER)?.as_str()
    }

    /// Whether `revision` is of a user's own solver or component, and not of rooklab's.
    pub(super) fn is_users(&self, Revision { algorithm, number }: &Revision) -> bool {
        self.solver() == Some(algorithm)
            || self.extra_identity.contains(&("revision", format!("{algorithm} {number}")))
    }

    /// Its settings, with the defaults of those that are left out.
    pub(crate) fn all_settings(&self) -> toml::Table {
        let unstated = self.defaults.iter().filter(|(key, _)| !self.settings.contains_key(*key));
        self.settings
            .iter()
            .chain(unstated)
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect()
    }

    /// What tells its runs from others with the same settings and seed.
    pub(crate) fn identity(&self) -> Vec<(&'static str, String)> {
        let inputs = self.inputs.iter().map(|input| (input.name, (input.text)()));
        inputs.chain(self.extra_identity.iter().cloned()).collect()
    }

    /// A hash of its settings, its identity and `more`. A study's run folders are named by this, so
    /// a change to it makes every stored study start afresh.
    pub(crate) fn digest(&self, more: impl IntoIterator<Item = (&'static str, String)>) -> u64 {
        let settings = self.settings.iter().map(|(key, value)| (key.as_str(), flag_value(value)));
        let mut parts: Vec<_> = settings.collect();
        for (name, text) in self.identity().into_iter().chain(more) {
            parts.push((name, text));
        }
        parts.sort();
        let mut hasher = Xxh3::new();
        for (name, text) in parts {
            for bytes in [name.as_bytes(), b"\0", text.as_bytes(), b"\0"] {
                hasher.update(bytes);
            }
        }
        hasher.digest()
    }

    /// A warning for each of the `given` settings that it ignores.
    pub(crate) fn unused_among(&self, given: &toml::Table) -> impl Iterator<Item = String> {
        let unused = self.unused.iter().filter(|(key, _)| given.contains_key(*key));
        unused.map(|(key, reason)| format!("--{key} has no effect here: {reason}"))
    }
}

/// A file in a run's `inputs/`.
pub(crate) struct InputCopy {
    pub name: &'static str,
    /// The flag that the command takes it after, unless it is the command's first argument.
    pub flag: Option<&'static str>,
    /// Whether the command has this input without being given the file.
    pub is_default: bool,
    /// Makes its content, which may be large.
    pub text: Box<dyn Fn() -> String>,
}

/// An algorithm's number rises whenever its results change. Checkpoints hold this as it is.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Revision {
    pub algorithm: String,
    pub number: u32,
}

impl Revision {
    pub(crate) fn new(algorithm: impl Into<String>, number: u32) -> Self {
        Self { algorithm: algorithm.into(), number }
    }
}

/// How far a job has come. The default is that of a new one.
#[derive(Debug, Clone, Default)]
pub(crate) struct Progress {
    /// The last round that is wholly logged.
    pub completed: Option<u32>,
    /// How much of the next round is done, up to 1. It is negative if a total of effort has cut the
    /// last logged round short.
    pub fraction: f64,
    /// The positions or evaluations that its own learning has spent, without inherited ones.
    pub cost: u64,
    /// A few words on the results so far, for a progress display.
    pub status: String,
    /// Why it cannot go on: [`Ending::Spent`], [`Ending::SolverDone`] or [`Ending::SolverFailed`].
    pub ending: Option<Ending>,
}

impl Progress {
    /// Whether its solver has come to an end, which stands for any total.
    pub(crate) const fn has_ended(&self) -> bool {
        matches!(self.ending, Some(Ending::SolverDone | Ending::SolverFailed))
    }

    pub(crate) const fn has_failed(&self) -> bool {
        matches!(self.ending, Some(Ending::SolverFailed))
    }
}

/// Why a run has stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It had reached its total before, and was not touched.
    AlreadyComplete,
    Complete,
    TimeLimit,
    Interrupted,
    /// Further rounds would change nothing. A run goes on all the same to a total of rounds.
    Spent,
    /// Its outside solver has finished.
    SolverDone,
    /// Its outside solver has broken down, and it holds what had been reached.
    SolverFailed,
}
