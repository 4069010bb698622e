//! What the protocol is for every puzzle: how a line is read, how a talk ends early, and the pipes
//! that carry it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::Builder;
use std::time::{Duration, Instant};

use itertools::Itertools;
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
fn is_message(line: &[u8]) -> bool {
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

/// Room for the largest state of an agent, in Base64.
pub(super) const LONGEST_LINE: u64 = 350 << 20;
/// The lines that may wait for a solver to read them.
const UNREAD_LINES: usize = 64;
const LAST_LINES: usize = 10;
const LONGEST_LAST_LINE: u64 = 1000;

pub(super) type Line = Vec<u8>;
/// When a solver was first seen to read or write a message. Until then it was starting.
type Ready = Arc<OnceLock<Instant>>;

/// The way to a solver and back. Dropping it ends the solver's input.
///
/// Each pipe has a thread, which ends when it closes, so that rooklab never waits without a time limit.
pub(super) struct Pipes {
    pub input: SyncSender<Line>,
    output: Receiver<Line>,
    ready: Ready,
}

/// The input and the output of a solver in this process.
pub(crate) struct Link {
    pub from_rooklab: Receiver<Line>,
    pub to_rooklab: Sender<Line>,
}

impl Pipes {
    /// What the solver has to tell the user goes to `echo`. Its last lines come when it has ended.
    pub(super) fn of_child(
        child: &mut Child,
        echo: fn(&str),
    ) -> io::Result<(Self, Receiver<String>)> {
        let (mut stdin, ready) = (child.stdin.take().expect("it is piped"), Ready::default());
        let seen = Arc::downgrade(&ready);
        let input = writer(move |line| {
            stdin.write_all(line)?;
            await_reader(&stdin, &seen);
            Ok(())
        })?;
        let output = reader(child.stdout.take().expect("it is piped"), Arc::clone(&ready), echo)?;
        let last_words = pass_on(child.stderr.take().expect("it is piped"), echo)?;
        Ok((Self { input, output, ready }, last_words))
    }

    /// For a solver in this process, which gets the other ends.
    pub(super) fn in_memory() -> (Self, Link) {
        let ((input, from_rooklab), (to_rooklab, output)) = (sync_channel(UNREAD_LINES), channel());
        let ready = Arc::new(OnceLock::from(Instant::now()));
        (Self { input, output, ready }, Link { from_rooklab, to_rooklab })
    }

    pub(super) fn next_line(&self, wait: Duration) -> Result<Line, RecvTimeoutError> {
        self.output.recv_timeout(wait)
    }

    pub(super) fn ready_since(&self) -> Option<Instant> {
        self.ready.get().copied()
    }
}

/// The usual `echo`.
pub(super) fn to_user(text: &str) {
    // If standard error is gone, there is nobody left to tell.
    let _ = io::stderr().write_all(text.as_bytes());
}

fn writer(
    mut write: impl FnMut(&[u8]) -> io::Result<()> + Send + 'static,
) -> io::Result<SyncSender<Line>> {
    let (sender, lines) = sync_channel::<Line>(UNREAD_LINES);
    Builder::new().spawn(move || lines.iter().try_for_each(|line| write(&line)))?;
    Ok(sender)
}

/// Notes when the solver first empties `pipe`. Only Linux tells a writer how much is unread.
#[cfg(target_os = "linux")]
fn await_reader(pipe: &ChildStdin, ready: &Weak<OnceLock<Instant>>) {
    while let Some(ready) = ready.upgrade().filter(|ready| ready.get().is_none()) {
        match rustix::io::ioctl_fionread(pipe) {
            Ok(1..) => std::thread::sleep(Duration::from_millis(2)),
            _ => drop(ready.set(Instant::now())),
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn await_reader(_: &ChildStdin, _: &Weak<OnceLock<Instant>>) {}

/// The lines that are not blank, from the first message on. Those before it are for the user: some
/// libraries print a greeting when they are loaded.
fn reader(
    pipe: impl Read + Send + 'static,
    ready: Ready,
    echo: fn(&str),
) -> io::Result<Receiver<Line>> {
    let (sender, receiver) = sync_channel(1);
    Builder::new().spawn(move || {
        let written = lines(pipe, LONGEST_LINE + 1).filter(|line| !line.trim_ascii().is_empty());
        let mut written = written.peekable();
        let is_greeting = |line: &Line| !is_message(line) && line.len() as u64 <= LONGEST_LINE;
        while let Some(greeting) = written.next_if(is_greeting) {
            echo(&String::from_utf8_lossy(&greeting));
        }
        ready.get_or_init(Instant::now);
        written.try_for_each(|line| sender.send(line))
    })?;
    Ok(receiver)
}

/// Echoes all as it comes, and in the end gives the last lines.
fn pass_on(pipe: impl Read + Send + 'static, echo: fn(&str)) -> io::Result<Receiver<String>> {
    let (sender, receiver) = sync_channel(1);
    Builder::new().spawn(move || {
        // A long line comes in parts, which may end within a character.
        let mut decoder = encoding_rs::UTF_8.new_decoder();
        let decoded = lines(pipe, LONGEST_LAST_LINE).map(|line| {
            let mut text = String::with_capacity(3 * (line.len() + 4));
            let _ = decoder.decode_to_string(&line, &mut text, false);
            echo(&text);
            text.trim_end().to_owned()
        });
        sender.send(decoded.tail(LAST_LINES).join("\n"))
    })?;
    Ok(receiver)
}

/// Lines with their ends. One of more than `longest` bytes comes in parts.
fn lines(pipe: impl Read, longest: u64) -> impl Iterator<Item = Line> {
    let mut pipe = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = pipe.by_ref().take(longest).read_until(b'\n', &mut line).ok()?;
        (length > 0).then_some(line)
    })
}
