//! Ctrl-C and its kin, for commands that have something to save or clean up.

use std::io;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The number of the signal that came, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal does not end the process, but makes [`received`] true.
pub(crate) fn catch() -> io::Result<()> {
    [SIGINT, SIGTERM].into_iter().try_for_each(register)
}

/// Like [`catch`], with the signals that others leave alone so that `nohup` and `Ctrl-\` work.
pub(crate) fn catch_all() -> io::Result<()> {
    #[cfg(unix)]
    [signal_hook::consts::SIGHUP, signal_hook::consts::SIGQUIT]
        .into_iter()
        .try_for_each(register)?;
    catch()
}

fn register(signal: i32) -> io::Result<()> {
    signal_hook::flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize).map(drop)
}

/// Acts as if Ctrl-C had sent its signal.
pub(crate) fn interrupt() {
    RECEIVED.store(SIGINT as usize, Ordering::Relaxed);
}

pub(crate) fn received() -> bool {
    RECEIVED.load(Ordering::Relaxed) != 0
}

/// The status that a shell gives a command which the signal ended.
pub(crate) fn exit_code() -> Option<ExitCode> {
    received().then(|| ExitCode::from(128 + RECEIVED.load(Ordering::Relaxed) as u8))
}
