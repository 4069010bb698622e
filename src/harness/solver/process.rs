//! One running solver, the time that it may take, and its own processes, none of which may outlive
//! rooklab.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, TrySendError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::protocol::{self, Failure, LONGEST_LINE, Link, Pipes};
use super::sources::Inbox;
use crate::input::quoted;

/// Silence is counted in these steps and not by the clock, which runs on through a Ctrl-Z.
const POLL: Duration = Duration::from_millis(10);
/// The time that a solver has to end by itself, and its pipes to empty.
const GRACE: Duration = Duration::from_secs(2);
/// The most time that a solver gets to give up a problem by itself, and so keep its process.
const OVERTIME: Duration = Duration::from_secs(1);

/// Says whether to stop as soon as possible.
pub(crate) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// `--solver-timeout` and `--solver-time-limit`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Timeouts {
    pub silence: Duration,
    pub problem: Option<Duration>,
}

/// Dropping it ends the solver, and all the processes that the solver has started.
pub(crate) struct Process {
    pipes: Pipes,
    /// There is none if the solver is in this process.
    child: Option<Spawned>,
    timeouts: Timeouts,
    /// When the problem under way was set.
    clock: Option<Instant>,
    inbox: Inbox,
}

struct Spawned {
    group: Group,
    last_words: Receiver<String>,
    /// The likely cause, should it end without an answer.
    suspicion: Option<String>,
}

impl Process {
    pub(super) fn spawn(
        mut command: Command,
        timeouts: Timeouts,
        inbox: Inbox,
        echo: fn(&str),
        suspicion: Option<String>,
    ) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(command)?;
        let (pipes, last_words) = Pipes::of_child(&mut group.solver, echo)?;
        let child = Some(Spawned { group, last_words, suspicion });
        Ok(Self { pipes, child, timeouts, clock: None, inbox })
    }

    pub(super) fn in_memory(timeouts: Timeouts, inbox: Inbox) -> (Self, Link) {
        let (pipes, link) = Pipes::in_memory();
        (Self { pipes, child: None, timeouts, clock: None, inbox }, link)
    }

    pub(crate) fn send(&mut self, message: &impl Serialize, stop: Stop) -> Result<(), Failure> {
        let mut line = serde_json::to_vec(message).expect("messages are plain data");
        line.push(b'\n');
        for _ in 0..polls(self.timeouts.silence) {
            // If the solver has gone, the next `receive` says how.
            let Err(TrySendError::Full(unsent)) = self.pipes.input.try_send(line) else {
                return Ok(());
            };
            if stop() {
                return Err(Failure::Stopped);
            }
            line = unsent;
            sleep(POLL);
        }
        Err(Failure::fault("does not read what it is sent"))
    }

    pub(crate) fn ask<T: DeserializeOwned>(
        &mut self,
        message: &impl Serialize,
        stop: Stop,
    ) -> Result<T, Failure> {
        self.send(message, stop)?;
        self.receive(stop)
    }

    /// The next message, which must come in time.
    pub(crate) fn receive<T: DeserializeOwned>(&mut self, stop: Stop) -> Result<T, Failure> {
        for _ in 0..polls(self.timeouts.silence) {
            let overtime = self.timeouts.problem.unwrap_or_default().min(OVERTIME);
            if self.child.is_some() && self.lateness() > overtime {
                return Err(Failure::fault("did not give up when its time was over"));
            }
            if let Some(message) = self.poll(stop)? {
                return Ok(message);
            }
        }
        Err(Failure::fault(format!(
            "was silent for {} s; it must flush each line, or needs a longer --solver-timeout",
            self.timeouts.silence.as_secs_f64()
        )))
    }

    /// The next message, if it comes within a moment.
    pub(crate) fn poll<T: DeserializeOwned>(&mut self, stop: Stop) -> Result<Option<T>, Failure> {
        let line = self.pipes.next_line(POLL);
        // First, since a signal to all the processes of a job may be what ended the solver.
        if stop() {
            return Err(Failure::Stopped);
        }
        match (line, &mut self.child) {
            (Ok(line), _) if line.len() as u64 > LONGEST_LINE => Err(Failure::fault(format!(
                "wrote a line that is too long: over {} MiB",
                LONGEST_LINE >> 20
            ))),
            (Ok(line), _) => self.read(&line),
            (Err(RecvTimeoutError::Disconnected), Some(child)) => Err(child.departure(stop)),
            (Err(RecvTimeoutError::Disconnected), None) => {
                Err(Failure::fault("ended without an answer"))
            }
            (Err(RecvTimeoutError::Timeout), child) => {
                // Once it has ended, its children must not keep the pipe open.
                if let Some(Spawned { group, .. }) = child
                    && group.status().is_some()
                {
                    group.kill();
                }
                Ok(None)
            }
        }
    }

    /// The message in `line`, unless it reports sources, which is no puzzle's concern.
    fn read<T: DeserializeOwned>(&self, line: &[u8]) -> Result<Option<T>, Failure> {
        let failure = match protocol::read(line) {
            Ok(message) => return Ok(Some(message)),
            Err(failure) => failure,
        };
        for file in protocol::sources(line).ok_or(failure)? {
            self.inbox.report(&file).map_err(|cause| {
                let file = quoted(&file.to_string_lossy());
                Failure::Aborted(format!("has the source {file}, which cannot be read: {cause}"))
            })?;
        }
        Ok(None)
    }

    /// Begins the time of a problem. While the solver is still starting, its time does not run.
    pub(crate) fn start_clock(&mut self) {
        self.clock = Some(Instant::now());
    }

    /// Ends the time of a problem, and says how long that was and whether it was past its limit.
    pub(crate) fn stop_clock(&mut self) -> (Duration, bool) {
        let stopped = (self.elapsed(), self.is_late());
        self.clock = None;
        stopped
    }

    pub(crate) fn is_late(&self) -> bool {
        !self.lateness().is_zero()
    }

    fn lateness(&self) -> Duration {
        self.timeouts.problem.map_or(Duration::ZERO, |limit| self.elapsed().saturating_sub(limit))
    }

    fn elapsed(&self) -> Duration {
        let since = self.clock.zip(self.pipes.ready_since());
        since.map_or(Duration::ZERO, |(set, ready)| set.max(ready).elapsed())
    }

    /// Ends its input, and lets it end by itself.
    pub(crate) fn close(self, stop: Stop) {
        drop(self.pipes);
        if let Some(mut child) = self.child {
            child.await_exit(stop);
            child.kill();
        }
    }

    /// Ends it at once, and returns the last lines of its standard error.
    pub(crate) fn kill(self) -> String {
        self.child.map(Spawned::kill).unwrap_or_default()
    }
}

impl Spawned {
    fn kill(self) -> String {
        drop(self.group);
        self.last_words.recv_timeout(GRACE).unwrap_or_default().trim().to_owned()
    }

    fn departure(&mut self, stop: Stop) -> Failure {
        let suspicion = self.suspicion.as_ref().map(|it| format!("; {it}")).unwrap_or_default();
        match self.await_exit(stop) {
            _ if stop() => Failure::Stopped,
            Some(status) => {
                Failure::Fault(format!("ended without an answer ({status}){suspicion}"))
            }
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

/// A solver with all the processes that it starts. Dropping it ends them all.
struct Group {
    solver: Child,
    watchdog: Watchdog,
}

impl Group {
    fn spawn(mut command: Command) -> io::Result<Self> {
        let watchdog = Watchdog::over(&mut command)?;
        Ok(Self { solver: command.spawn()?, watchdog })
    }

    /// How the solver itself has ended, if it has.
    fn status(&mut self) -> Option<ExitStatus> {
        self.solver.try_wait().ok().flatten()
    }

    /// Errors are of no interest: they mean that nothing is left to end.
    fn kill(&mut self) {
        self.watchdog.release();
        let _ = self.solver.kill();
        let _ = self.solver.wait();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A shell that leads the solver's process group, where Ctrl-C does not reach. It kills the group
/// when its input closes, which happens however rooklab ends: by `kill -9` or a lost terminal too.
#[cfg(unix)]
struct Watchdog(Option<Child>);

#[cfg(unix)]
impl Watchdog {
    /// A child that has left the group still has the variable `$0`, which Linux shows in `/proc`.
    const SCRIPT: &str = r#"
        trap '' HUP INT TERM
        read line
        for file in $(command -p grep -ls "$0" /proc/[0-9]*/environ); do
            process=${file#/proc/}
            kill -KILL "${process%/environ}"
        done
        kill -KILL 0"#;

    fn over(command: &mut Command) -> io::Result<Self> {
        use std::hash::{BuildHasher, RandomState};
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mark = format!("ROOKLAB_SOLVER_{:016X}", RandomState::new().hash_one(()));
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", Self::SCRIPT, &mark]).process_group(0);
        let shell =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(shell.id() as i32).env(mark, "1");
        Ok(Self(Some(shell)))
    }

    /// Lets it do its work, and waits for that.
    fn release(&mut self) {
        use rustix::process::{Pid, Signal, kill_process};

        let Some(mut shell) = self.0.take() else { return };
        // A solver that reads from the terminal is stopped, and its whole group with it.
        let _ = kill_process(Pid::from_child(&shell), Signal::CONT);
        // This closes its input first.
        let _ = shell.wait();
    }
}

#[cfg(unix)]
impl Drop for Watchdog {
    fn drop(&mut self) {
        self.release();
    }
}

/// Without process groups, just the solver itself is ended.
#[cfg(not(unix))]
struct Watchdog;

#[cfg(not(unix))]
impl Watchdog {
    fn over(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }

    fn release(&mut self) {}
}
