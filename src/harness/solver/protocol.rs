//! What the protocol is for every puzzle: how a line is read, and how a talk ends early.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::error::Category;

use crate::input::{printable, quoted};

/// The version of the messages, which `start` tells the solver.
pub(crate) const PROTOCOL: u32 = 1;
/// The errors of `serde_json` repeat the bad value, however long it is.
const LONGEST_CAUSE: usize = 200;

/// Why a solver gave no proper answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Failure {
    /// The user has asked to stop, which is no fault of the solver's.
    Stopped,
    /// What the solver did, in words that follow "the solver".
    Fault(String),
    /// As a fault, but another try would be in vain. A solver can say so with `abort`.
    Aborted(String),
}

impl Failure {
    pub(crate) fn fault(cause: impl Into<String>) -> Self {
        Self::Fault(cause.into())
    }

    /// For a `task` without which the command cannot go on.
    pub(crate) fn when_asked_to(self, task: &str) -> Self {
        match self {
            Self::Fault(cause) => Self::Aborted(format!("was asked to {task}, and {cause}")),
            other => other,
        }
    }
}

/// What a solver may say at any time.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum Anytime {
    Abort { cause: String },
    Sources { files: Vec<PathBuf> },
}

/// The message in a line. Unknown fields are ignored.
pub(crate) fn read<T: DeserializeOwned>(line: &[u8]) -> Result<T, Failure> {
    let line = trimmed(line);
    let wrote = |what: &str| {
        Failure::fault(format!("wrote {}, {what}", quoted(&String::from_utf8_lossy(line))))
    };
    if !is_message(line) {
        return Err(wrote("which is not a JSON object; its own messages belong on standard error"));
    }
    serde_json::from_slice(line).map_err(|error| {
        if let Ok(Anytime::Abort { cause }) = serde_json::from_slice(line) {
            return Failure::Aborted(format!("cannot go on: {cause}"));
        }
        let cause: String = error.to_string().chars().take(LONGEST_CAUSE).collect();
        match error.classify() {
            Category::Data => wrote(&format!("which is not expected here: {}", printable(&cause))),
            _ => wrote(&format!("which is not one JSON object on one line: {cause}")),
        }
    })
}

/// The files in a line, if it is a solver's report of its sources.
pub(super) fn sources(line: &[u8]) -> Option<Vec<PathBuf>> {
    match serde_json::from_slice(trimmed(line)) {
        Ok(Anytime::Sources { files }) => Some(files),
        _ => None,
    }
}

/// Whether a line is meant for rooklab, and not for the user.
pub(super) fn is_message(line: &[u8]) -> bool {
    trimmed(line).starts_with(b"{")
}

fn trimmed(line: &[u8]) -> &[u8] {
    // The standard output of .NET begins with a byte order mark.
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// Ends a solver that asks without end for what costs nothing, and so is never silent.
#[derive(Default)]
pub(crate) struct Patience {
    spent: u64,
    free_requests: u64,
}

impl Patience {
    /// So many free requests in a row are allowed, and one more for each unit of the budget spent.
    const FREE_REQUESTS: u64 = 10_000;

    /// Notes a request, after which `spent` of the budget is gone.
    pub(crate) fn note(&mut self, spent: u64) -> Result<(), Failure> {
        let free_requests = if spent == self.spent { self.free_requests + 1 } else { 0 };
        *self = Self { spent, free_requests };
        if free_requests > Self::FREE_REQUESTS + spent {
            return Err(Failure::fault(format!(
                "sent {free_requests} requests in a row that spent nothing; \
                 it must say \"done\" once \"left\" is 0"
            )));
        }
        Ok(())
    }
}
