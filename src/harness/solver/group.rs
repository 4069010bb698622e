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
