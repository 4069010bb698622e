//! The run folder: what counts as one, where a new one may go, and who may write in it.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{env, process};

use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint;
use crate::harness::{Error, files};

/// Marks a folder whose first checkpoint is still to come, so that its files may be replaced.
const UNFINISHED: &str = ".unfinished";
/// What file managers put in any folder that they show. On other systems' drives, macOS also adds
/// names that start with `._`.
const CLUTTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", ".directory"];
pub(crate) const DESCRIPTION: &str = "run.toml";
pub(crate) const INPUTS: &str = "inputs";
/// Holds the error with which a solver ended the last attempt at the run.
const ERROR: &str = "error.txt";

/// Why the last attempt at the run in `folder` broke off, if its solver was at fault.
pub(crate) fn last_error(folder: &Path) -> Option<String> {
    fs::read_to_string(folder.join(ERROR)).ok()
}

/// Sets what [`last_error`] answers. The error itself matters more than a failure to note it.
pub(crate) fn note_error(folder: &Path, error: Option<&Error>) {
    let _ = match error {
        Some(error) => fs::write(folder.join(ERROR), format!("{error}\n")),
        None => fs::remove_file(folder.join(ERROR)),
    };
}

pub(crate) fn is_run(folder: &Path) -> bool {
    folder.join(checkpoint::FILE).exists()
}

/// Whether `folder` is missing, or holds nothing of a user's: only clutter, a lock, and these
/// `leftovers` of a kill.
pub(crate) fn is_empty_but_for(folder: &Path, leftovers: &[PathBuf]) -> bool {
    let is_negligible = |entry: fs::DirEntry| {
        let name = entry.file_name();
        CLUTTER.iter().chain(&[LOCK, LEASE]).any(|known| name.eq_ignore_ascii_case(known))
            || name.as_encoded_bytes().starts_with(b"._")
            || leftovers.contains(&entry.path())
    };
    !folder.exists()
        || fs::read_dir(folder).is_ok_and(|mut all| all.all(|entry| entry.is_ok_and(is_negligible)))
}

/// Fails unless a new run may take `folder`.
pub(crate) fn check_vacant(folder: &Path) -> Result<(), Error> {
    let vacant = folder.join(UNFINISHED).exists() || is_empty_but_for(folder, &[]);
    if vacant {
        Ok(())
    } else {
        Err(Error::Occupied { path: folder.to_owned(), wanted: "run", flag: "run" })
    }
}

/// Makes `folder` vacant again. Its run must hold no results, and be locked.
pub(crate) fn abandon(folder: &Path) -> Result<(), Error> {
    let marked = File::create(folder.join(UNFINISHED));
    marked
        .and_then(|_| fs::remove_file(folder.join(checkpoint::FILE)))
        .map_err(Error::io("write in", folder))
}

/// Makes a run in the vacant `folder`. `fill` writes its files, the checkpoint last. This happens
/// in place, as Windows cannot rename a folder that holds the open lock.
pub(crate) fn create(
    folder: &Path,
    fill: impl FnOnce() -> Result<(), Error>,
) -> Result<Lock, Error> {
    fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
    let lock = Lock::take(folder)?;
    if is_run(folder) {
        return Err(Error::Busy(folder.to_owned()));
    }
    let marker = folder.join(UNFINISHED);
    File::create(&marker).map_err(Error::io("write in", folder))?;
    fill()?;
    fs::remove_file(&marker).map_err(Error::io("write in", folder))?;
    files::sync_folder(files::parent(folder));
    Ok(lock)
}

/// A file of its own, as a rename over a locked file would let a second writer in.
const LOCK: &str = ".lock";
const LEASE: &str = ".lease";
const HEARTBEAT: Duration = Duration::from_millis(500);
/// A holder that misses so many is taken to have been killed.
const MISSED_HEARTBEATS: u32 = 10;

/// The right to write in a folder.
///
/// The system's lock is not enough: some network file systems have none, and others have locks that
/// hold for one machine only. So a writer also keeps changing a file, its lease. Nothing here
/// compares clocks, which differ between machines.
pub(crate) struct Lock {
    folder: PathBuf,
    lease: Lease,
    /// The thread that renews the lease, which ends when the sender is dropped.
    renewer: Option<(Sender<()>, JoinHandle<()>)>,
    file: File,
}

impl Lock {
    pub(crate) fn take(folder: &Path) -> Result<Self, Error> {
        let (unwritable, busy) = (Error::io("write in", folder), || Error::Busy(folder.to_owned()));
        // Windows locks no file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(folder.join(LOCK));
        let file = file.map_err(&unwritable)?;
        let machine = match file.try_lock() {
            Ok(()) => this_machine(),
            Err(TryLockError::WouldBlock) => return Err(busy()),
            // Network file systems without locks each say so with an error of their own.
            Err(TryLockError::Error(_)) => None,
        };
        let token = RandomState::new().hash_one(process::id());
        // Without a lock, no other writer can be on "the same" machine.
        let lease = Lease { path: folder.join(LEASE), token, machine: machine.unwrap_or(token) };
        if !lease.take().map_err(unwritable)? {
            return Err(busy());
        }
        let renewer = Some(lease.clone().keep_renewing());
        Ok(Self { folder: folder.to_owned(), lease, renewer, file })
    }

    /// To be called before each write, as a lease is lost if its holder is suspended for long.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.lease.is_held() { Ok(()) } else { Err(Error::TakenOver(self.folder.clone())) }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.renewer.take() {
            drop(alive);
            let _ = thread.join();
        }
        if self.lease.is_held() {
            let _ = fs::remove_file(&self.lease.path);
        }
        // Closing it is not enough if an agent has forked workers that live on.
        let _ = self.file.unlock();
    }
}

/// A number for the running system, on Linux and Windows. Host names will not do: clusters repeat them.
fn this_machine() -> Option<u64> {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id");
    boot.ok().or_else(|| env::var("COMPUTERNAME").ok()).map(|name| xxh3_64(name.as_bytes()))
}

/// One writer's claim on the lease file, whose one line has its token, machine, process and heartbeat.
#[derive(Clone)]
struct Lease {
    path: PathBuf,
    token: u64,
    machine: u64,
}

impl Lease {
    /// Returns false while another holder is alive.
    fn take(&self) -> io::Result<bool> {
        match File::create_new(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.and_then(|_| self.sign(0)).map(|()| true),
        }
        let found = fs::read_to_string(&self.path).ok();
        if found.as_deref().is_some_and(|line| self.has_outlived(line)) {
            return self.sign(0).map(|()| true);
        }
        for _ in 0..MISSED_HEARTBEATS {
            thread::sleep(HEARTBEAT);
            if fs::read_to_string(&self.path).ok() != found {
                return Ok(false);
            }
        }
        self.sign(0)?;
        // Of two that have waited side by side, the last to sign wins.
        thread::sleep(HEARTBEAT);
        Ok(self.is_held())
    }

    /// Whether the writer of `line` is known to be dead, so that there is no need to wait: it had
    /// this machine's lock, which is now ours, and its process is not to be found.
    fn has_outlived(&self, line: &str) -> bool {
        let fields: Vec<_> = line.split(' ').map(|field| u64::from_str_radix(field, 16)).collect();
        matches!(fields[..], [_, Ok(machine), Ok(process), _]
            if machine == self.machine && !Path::new(&format!("/proc/{process}")).exists())
    }

    fn keep_renewing(self) -> (Sender<()>, JoinHandle<()>) {
        let (alive, ended) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut beat = 0;
            while ended.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                beat += 1;
                if self.is_held() {
                    // A lasting failure shows in the run's own writes.
                    let _ = self.sign(beat);
                }
            }
        });
        (alive, thread)
    }

    /// Writes in place, so that no reader finds it empty. Closing the file is what makes NFS pass
    /// the change on.
    fn sign(&self, beat: u64) -> io::Result<()> {
        let Self { token, machine, .. } = self;
        let line = format!("{token:016x} {machine:016x} {:08x} {beat:016x}\n", process::id());
        File::options().write(true).open(&self.path)?.write_all(line.as_bytes())
    }

    fn is_held(&self) -> bool {
        let token = format!("{:016x}", self.token);
        fs::read(&self.path).is_ok_and(|line| line.starts_with(token.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_dead_writer_of_this_machine_is_not_waited_for() {
        let lease = Lease { path: PathBuf::new(), token: 1, machine: 7 };
        let line = |machine: u64, process: u32| format!("2 {machine:x} {process:x} 0\n");
        assert!(lease.has_outlived(&line(7, u32::MAX)));
        assert!(!lease.has_outlived(&line(8, u32::MAX)));
        assert!(!lease.has_outlived("2 0\n"));
        assert!(!cfg!(target_os = "linux") || !lease.has_outlived(&line(7, process::id())));
    }
}
