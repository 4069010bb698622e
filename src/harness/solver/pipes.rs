//! A thread for each pipe of a solver, so that rooklab never waits on one without a time limit.
//! Each thread ends when its pipe closes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::thread::Builder;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::protocol::is_message;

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
pub(super) struct Pipes {
    pub input: SyncSender<Line>,
    output: Mutex<Receiver<Line>>,
    ready: Ready,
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

    /// rooklab's own standard input and output, which serve one solver at a time.
    pub(super) fn of_caller() -> io::Result<Arc<Self>> {
        static OPENED: Mutex<Option<Arc<Pipes>>> = Mutex::new(None);

        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        match &*opened {
            Some(pipes) if Arc::strong_count(pipes) == 1 => Ok(Arc::clone(pipes)),
            Some(_) => Err(io::Error::other("it can serve only one run at a time")),
            None => {
                let ready = Arc::new(OnceLock::from(Instant::now()));
                let input = writer(|line| io::stdout().write_all(line))?;
                let output = reader(io::stdin(), Arc::clone(&ready), to_user)?;
                Ok(Arc::clone(opened.insert(Arc::new(Self { input, output, ready }))))
            }
        }
    }

    pub(super) fn next_line(&self, wait: Duration) -> Result<Line, RecvTimeoutError> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(wait)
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
) -> io::Result<Mutex<Receiver<Line>>> {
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
    Ok(Mutex::new(receiver))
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
