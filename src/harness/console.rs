//! The terminal: results on standard output, messages and progress on standard error, tables, words
//! as the user's shell needs them typed, and Ctrl-C. A [`Caller`] can take its place.

use std::cell::OnceCell;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle, WeakProgressBar};

use crate::input::printable;

static CLOSED: AtomicBool = AtomicBool::new(false);
/// The progress bar that messages have to get past.
static BAR: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// See [`own_program`].
static PROGRAM: OnceLock<Vec<OsString>> = OnceLock::new();

thread_local! {
    static CALLER: OnceCell<Arc<Caller>> = const { OnceCell::new() };
}

/// A program that calls a command as a function, perhaps several at once. It gets the messages, says
/// when to stop, and has no use for the printed results.
pub(crate) struct Caller {
    tell: Box<dyn Fn(&str) + Send + Sync>,
    has_stopped: AtomicBool,
}

impl Caller {
    pub(crate) fn new(tell: impl Fn(&str) + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { tell: Box::new(tell), has_stopped: AtomicBool::new(false) })
    }

    /// Makes this thread work for it from now on.
    pub(crate) fn employ_thread(self: &Arc<Self>) {
        CALLER.with(|caller| _ = caller.set(Arc::clone(self)));
    }

    /// Has the effect of Ctrl-C on its command.
    pub(crate) fn stop(&self) {
        self.has_stopped.store(true, Ordering::Relaxed);
    }

    /// Calls `act` with the one that this thread works for, if there is one.
    fn with<T>(act: impl FnOnce(&Self) -> T) -> Option<T> {
        CALLER.with(|caller| caller.get().map(|caller| act(caller)))
    }

    fn exists() -> bool {
        Self::with(|_| ()).is_some()
    }
}

/// Standard output. Once its reader has gone it takes everything silently, so that a closed pipe
/// is no error and costs no other output.
pub(crate) struct Stdout;

impl Stdout {
    /// Whether the reader has gone, and there is no point in writing more.
    pub(crate) fn is_closed() -> bool {
        CLOSED.load(Ordering::Relaxed)
    }

    fn unless_closed(write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        match if Self::is_closed() || Caller::exists() { Ok(()) } else { write() } {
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
    if Caller::with(|caller| (caller.tell)(&format!("{label}{}", lines.join(&indent)))).is_some() {
        return;
    }
    // If standard error is gone too, there is nobody left to tell.
    let write =
        || _ = writeln!(anstream::stderr(), "{style}{label}{style:#}{}", lines.join(&indent));
    match BAR.lock().ok().and_then(|bar| bar.as_ref()?.upgrade()) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

const TICKS: u64 = 10_000;
const BETWEEN_DRAWS: Duration = Duration::from_millis(50);
const BEFORE_FIRST_LINE: Duration = Duration::from_secs(2);
const BETWEEN_LINES: Duration = Duration::from_secs(5);

/// Progress on standard error: a bar on a terminal, and elsewhere a plain line now and then. It clears
/// itself when dropped.
pub(crate) struct Bar {
    bar: ProgressBar,
    next_update: Instant,
}

impl Bar {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24} {elapsed:>3} {wide_msg}")
            .expect("a valid template");
        let bar = ProgressBar::new(TICKS).with_style(style).with_finish(ProgressFinish::AndClear);
        if Caller::exists() {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        } else if let Ok(mut shown) = BAR.lock() {
            *shown = Some(bar.downgrade());
        }
        let first_wait = if bar.is_hidden() { BEFORE_FIRST_LINE } else { Duration::ZERO };
        Self { bar, next_update: Instant::now() + first_wait }
    }

    /// Shows that `share` of the work is done. `message` is called only when it is time to.
    pub(crate) fn show(&mut self, share: f64, message: impl FnOnce() -> String) {
        let now = Instant::now();
        if now < self.next_update {
            return;
        }
        if self.bar.is_hidden() {
            self.next_update = now + BETWEEN_LINES;
            note(&message());
        } else {
            self.next_update = now + BETWEEN_DRAWS;
            self.bar.set_message(message());
            self.bar.set_position((share.clamp(0.0, 1.0) * TICKS as f64) as u64);
        }
    }

    /// Takes the bar out of the way of the results that `write` prints.
    pub(crate) fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

/// A table whose first `text_columns` are aligned left, and the rest right. Cells may hold users'
/// text. Every line ends in a line feed.
pub(crate) fn table(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
    if !header.is_empty() {
        table.set_header(header);
    }
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index >= text_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

/// Labels and their values, side by side.
pub(crate) fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, String)>) -> String {
    table(&[], 2, facts.into_iter().map(|(label, value)| vec![label.to_owned(), value]))
}

/// A word of a command that is printed for the user to run.
pub(crate) fn shell_word(word: &(impl AsRef<OsStr> + ?Sized)) -> String {
    Shell::of_user().quote(&word.as_ref().to_string_lossy())
}

/// As [`shell_word`], for a path, which must not look like a flag.
pub(crate) fn shell_path(path: &Path) -> String {
    let is_like_a_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    shell_word(&Path::new(if is_like_a_flag { "." } else { "" }).join(path))
}

/// A `rooklab` command as this program's user types it. Only a user's own lab has its components.
pub(crate) fn own_command(command: &str) -> String {
    let typed = env::args_os().next().filter(|_| PROGRAM.get().is_none()).map(PathBuf::from);
    let name = typed.as_deref().and_then(Path::file_stem);
    command.replacen("rooklab", &name.map_or_else(|| "rooklab".to_owned(), shell_word), 1)
}

/// The words that start this program anew, in any folder.
pub(crate) fn own_program() -> io::Result<Vec<OsString>> {
    PROGRAM.get().cloned().map_or_else(|| Ok(vec![env::current_exe()?.into()]), Ok)
}

/// For an interpreter, whose executable alone does not start rooklab.
pub(crate) fn set_own_program(words: Vec<OsString>) {
    PROGRAM.get_or_init(|| words);
}

#[derive(Clone, Copy)]
enum Shell {
    Posix,
    Power,
    Cmd,
}

impl Shell {
    /// On Windows, Git Bash and its kin set `SHELL`, and `cmd` sets `PROMPT`.
    fn of_user() -> Self {
        match ["SHELL", "PROMPT"].map(|name| env::var_os(name).is_some()) {
            [false, true] if cfg!(windows) => Self::Cmd,
            [false, false] if cfg!(windows) => Self::Power,
            _ => Self::Posix,
        }
    }

    fn quote(self, word: &str) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || r"\/:._-".contains(c);
        match self {
            Self::Posix => shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into),
            _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
            // Only quotes are special within single quotes, and it takes curly ones for straight.
            Self::Power => {
                let doubled = |c| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c)));
                format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
            }
            // `%` is expanded within quotes too, and backslashes would escape a quote after them.
            Self::Cmd => {
                let quoted = |part: &str| {
                    let backslashes = &part[part.trim_end_matches('\\').len()..];
                    format!("\"{}{backslashes}\"", part.replace('"', "\"\""))
                };
                word.split('%').map(quoted).collect::<Vec<_>>().join("^%")
            }
        }
    }
}

/// Ctrl-C and its kin, for commands that have something to save or clean up.
pub(crate) mod signals {
    use std::io;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Arc, LazyLock};

    use signal_hook::consts::{SIGINT, SIGTERM};

    use super::Caller;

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
        // A caller's signals are its own.
        if Caller::exists() {
            return Ok(());
        }
        signal_hook::flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize).map(drop)
    }

    /// Acts as if Ctrl-C had sent its signal.
    pub(crate) fn interrupt() {
        if Caller::with(Caller::stop).is_none() {
            RECEIVED.store(SIGINT as usize, Ordering::Relaxed);
        }
    }

    pub(crate) fn received() -> bool {
        let by_caller = Caller::with(|caller| caller.has_stopped.load(Ordering::Relaxed));
        by_caller.unwrap_or_else(|| RECEIVED.load(Ordering::Relaxed) != 0)
    }

    /// The status that a shell gives a command which the signal ended.
    pub(crate) fn exit_status() -> Option<u8> {
        received().then(|| 128 + RECEIVED.load(Ordering::Relaxed) as u8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quotes() {
        for (word, posix, power, cmd) in [
            ("runs/a", "runs/a", "runs/a", "runs/a"),
            (r"runs\a", r#""runs\\a""#, r"runs\a", r"runs\a"),
            ("my run", "'my run'", "'my run'", r#""my run""#),
            ("it's", r#""it's""#, "'it''s'", r#""it's""#),
            ("$a%b%", "'$a%b%'", "'$a%b%'", r#""$a"^%"b"^%"""#),
            (r"a b\", r#""a b\\""#, r"'a b\'", r#""a b\\""#),
        ] {
            let quoted = [Shell::Posix, Shell::Power, Shell::Cmd].map(|shell| shell.quote(word));
            assert_eq!(quoted, [posix, power, cmd]);
        }
    }
}
