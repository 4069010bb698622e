//! One running solver.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread::sleep;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::group::Group;
use super::pipes::{self, LONGEST_LINE_MIB, TooLong};
use super::{Failure, message};
use crate::harness::run::Stop;

/// Waiting is counted in these steps and not by the clock, which runs on through a Ctrl-Z.
const POLL: Duration = Duration::from_millis(10);
/// The time that a solver has to end by itself, and its pipes to empty.
const GRACE: Duration = Duration::from_secs(2);

/// Dropping it ends the solver, and all the processes that the solver has started.
pub(crate) struct Process {
    group: Group,
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Result<Vec<u8>, TooLong>>,
    last_words: Receiver<String>,
    timeout: Duration,
}

impl Process {
    pub(super) fn spawn(mut command: Command, timeout: Duration) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(command)?;
        let Child { stdin, stdout, stderr, .. } = &mut group.solver;
        let input = Some(pipes::writer(stdin.take().expect("it is piped"))?);
        let output = pipes::reader(stdout.take().expect("it is piped"))?;
        let last_words = pipes::echo(stderr.take().expect("it is piped"))?;
        Ok(Self { group, input, output, last_words, timeout })
    }

    pub(crate) fn send(&mut self, message: &impl Serialize, stop: Stop) -> Result<(), Failure> {
        let mut line = serde_json::to_vec(message).expect("messages are plain data");
        line.push(b'\n');
        let Some(input) = &self.input else { return Ok(()) };
        for _ in 0..polls(self.timeout) {
            // If the solver has gone, the next `receive` says how.
            let Err(TrySendError::Full(unsent)) = input.try_send(line) else { return Ok(()) };
            if stop() {
                return Err(Failure::Stopped);
            }
            line = unsent;
            sleep(POLL);
        }
        Err(Failure::fault("does not read what it is sent"))
    }

    pub(crate) fn receive<T: DeserializeOwned>(&mut self, stop: Stop) -> Result<T, Failure> {
        for _ in 0..polls(self.timeout) {
            let line = self.output.recv_timeout(POLL);
            // First, since a signal to all the processes of a job may be what ended the solver.
            if stop() {
                return Err(Failure::Stopped);
            }
            match line {
                Ok(Ok(line)) => return message::read(&line),
                Ok(Err(TooLong)) => {
                    let cause =
                        format!("wrote a line that is too long: over {LONGEST_LINE_MIB} MiB");
                    return Err(Failure::Fault(cause));
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.departure(stop)),
                // Once it has ended, its children must not keep the pipe open.
                Err(RecvTimeoutError::Timeout) if self.group.status().is_some() => {
                    self.group.kill();
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Failure::fault(format!(
            "was silent for {} s; it must flush each line, or needs a longer --solver-timeout",
            self.timeout.as_secs_f64()
        )))
    }

    /// Ends its input, and lets it end by itself.
    pub(crate) fn close(mut self, stop: Stop) {
        self.input = None;
        self.await_exit(stop);
        self.kill();
    }

    /// Ends it at once, and returns the last lines of its standard error.
    pub(crate) fn kill(self) -> String {
        drop(self.group);
        self.last_words.recv_timeout(GRACE).unwrap_or_default().trim().to_owned()
    }

    fn departure(&mut self, stop: Stop) -> Failure {
        match self.await_exit(stop) {
            _ if stop() => Failure::Stopped,
            Some(status) => Failure::fault(format!("ended without an answer ({status})")),
            None => Failure::fault("closed its standard output without an answer"),
        }
    }

    fn await_exit(&mut self, stop: Stop) -> Option<ExitStatus> {
        (0..polls(GRACE)).take_while(|_| !stop()).find_map(|_| {
            sleep(POLL);
            self.group.status()
        })
    }
}

fn polls(time: Duration) -> u128 {
    time.as_nanos().div_ceil(POLL.as_nanos())
}
