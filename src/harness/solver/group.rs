//! A solver with all the processes that it starts, none of which may outlive rooklab.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// Dropping it ends them all.
pub(super) struct Group {
    pub solver: Child,
    watchdog: Watchdog,
}

impl Group {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let watchdog = Watchdog::over(&mut command)?;
        Ok(Self { solver: command.spawn()?, watchdog })
    }

    /// How the solver itself has ended, if it has.
    pub(super) fn status(&mut self) -> Option<ExitStatus> {
        self.solver.try_wait().ok().flatten()
    }

    /// Errors are of no interest: they mean that nothing is left to end.
    pub(super) fn kill(&mut self) {
        self.watchdog.kill_group();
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
struct Watchdog(Child);

#[cfg(unix)]
impl Watchdog {
    fn over(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -KILL 0"]).process_group(0);
        let shell =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(shell.id() as i32);
        Ok(Self(shell))
    }

    /// Until the shell is waited for, no other process can have the group's number.
    fn kill_group(&self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
    }
}

#[cfg(unix)]
impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.wait();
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

    fn kill_group(&self) {}
}
