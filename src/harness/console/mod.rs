//! Standard output for results, and standard error for everything else.

pub(crate) mod progress;
mod shell;
pub(crate) mod signals;
pub(crate) mod table;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::WeakProgressBar;

pub(crate) use self::shell::{own_command, shell_path, shell_word};
use crate::input::printable;

static CLOSED: AtomicBool = AtomicBool::new(false);
/// The progress bar that messages have to get past.
static BAR: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Standard output. Once its reader has gone it takes everything silently, so that a closed pipe
/// is no error and costs no other output.
pub(crate) struct Stdout;

impl Stdout {
    /// Whether the reader has gone, and there is no point in writing more.
    pub(crate) fn is_closed() -> bool {
        CLOSED.load(Ordering::Relaxed)
    }

    fn unless_closed(write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        match if Self::is_closed() { Ok(()) } else { write() } {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                CLOSED.store(true, Ordering::Relaxed);
                Ok(())
            }
            Err(error) => {
                Err(io::Error::other(format!("cannot write to standard output: {error}")))
            }
            Ok(()) => Ok(()),
        }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::unless_closed(|| io::stdout().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::unless_closed(|| io::stdout().flush())
    }
}

/// Writes a result.
pub(crate) fn print(text: impl Display) -> io::Result<()> {
    let mut out = BufWriter::new(Stdout);
    write!(out, "{text}")?;
    out.flush()
}

/// Writes a result that has ANSI colours, which pipes, files and `NO_COLOR` go without.
pub(crate) fn print_coloured(text: &str) -> io::Result<()> {
    match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => print(anstream::adapter::strip_str(text)),
        _ => print(text),
    }
}

pub(crate) fn flush() -> io::Result<()> {
    Stdout.flush()
}

/// Tells the user something that is not a result.
pub(crate) fn note(message: &str) {
    tell("", Style::new(), message);
}

#[expect(clippy::needless_pass_by_value, reason = "it is passed as a `Warn`")]
pub(crate) fn warn(message: String) {
    tell("warning: ", AnsiColor::Yellow.on_default().bold(), &message);
}

pub(crate) fn error(message: &str) {
    tell("error: ", AnsiColor::Red.on_default().bold(), message);
}

/// Messages quote users' names and paths, so control characters are spelt out here, for all.
fn tell(label: &str, style: Style, message: &str) {
    let indent = format!("\n{:1$}", "", label.len());
    let lines: Vec<_> = message.split('\n').map(printable).collect();
    // If standard error is gone too, there is nobody left to tell.
    let write =
        || _ = writeln!(anstream::stderr(), "{style}{label}{style:#}{}", lines.join(&indent));
    match BAR.lock().ok().and_then(|bar| bar.as_ref()?.upgrade()) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
