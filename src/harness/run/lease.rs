//! Keeping out a second writer where there are no locks: a file that its holder keeps changing.
//! Nothing here compares clocks, which differ between machines.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

pub(super) const FILE: &str = ".lease";
const HEARTBEAT: Duration = Duration::from_millis(500);
/// A holder that misses so many is taken to have been killed.
const MISSED_HEARTBEATS: u32 = 10;

pub(super) struct Lease {
    holder: Holder,
    /// The thread that renews it, which ends when the sender is dropped.
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
}

#[derive(Clone)]
struct Holder {
    path: PathBuf,
    token: String,
}

impl Lease {
    /// There is none while another holder is alive.
    pub(super) fn take(folder: &Path) -> io::Result<Option<Self>> {
        let token = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
        let holder = Holder { path: folder.join(FILE), token };
        match File::create_new(&holder.path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                if !holder.take_over()? {
                    return Ok(None);
                }
            }
            created => created.and_then(|_| holder.sign(0))?,
        }
        let (alive, ended) = mpsc::channel();
        let renewing = holder.clone();
        let thread = thread::spawn(move || {
            let beats = (1..u64::MAX)
                .take_while(|_| ended.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout));
            for beat in beats.filter(|_| renewing.holds()) {
                // A lasting failure shows in the run's own writes.
                let _ = renewing.sign(beat);
            }
        });
        Ok(Some(Self { holder, renewer: Some((alive, thread)) }))
    }

    pub(super) fn is_held(&self) -> bool {
        self.holder.holds()
    }
}

impl Holder {
    /// Signs a lease that nobody renews, and says whether it is now ours.
    fn take_over(&self) -> io::Result<bool> {
        let found = fs::read(&self.path).ok();
        for _ in 0..MISSED_HEARTBEATS {
            thread::sleep(HEARTBEAT);
            if fs::read(&self.path).ok() != found {
                return Ok(false);
            }
        }
        self.sign(0)?;
        // Of two that have waited side by side, the last to sign wins.
        thread::sleep(HEARTBEAT);
        Ok(self.holds())
    }

    /// Writes in place, so that no reader finds it empty. Closing the file is what makes NFS pass
    /// the change on.
    fn sign(&self, beat: u64) -> io::Result<()> {
        let line = format!("{} {beat:016x}\n", self.token);
        File::options().write(true).open(&self.path)?.write_all(line.as_bytes())
    }

    fn holds(&self) -> bool {
        fs::read(&self.path).is_ok_and(|line| line.starts_with(self.token.as_bytes()))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.renewer.take() {
            drop(alive);
            let _ = thread.join();
        }
        if self.is_held() {
            let _ = fs::remove_file(&self.holder.path);
        }
    }
}
