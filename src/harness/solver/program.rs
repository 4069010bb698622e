//! A solver's command: the text that a run stores, the program that a user has given leave to run,
//! and its words on Unix and on Windows.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::Sender;
use std::time::Duration;
use std::{env, fs};

use clap::Args;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::process::{Process, Timeouts};
use super::protocol::{Link, to_user};
use super::sources::{Inbox, SourceFile};
use crate::harness::Error;
use crate::harness::console::own_program;
use crate::harness::numbers::seconds;
use crate::harness::settings::{SOLVER, Unused};
use crate::input::{IN_MEMORY, python_file};

const USUAL_SILENCE: f64 = 30.0;

/// A part of every puzzle's settings.
#[derive(Debug, Clone, Default, Args, Serialize, Deserialize)]
#[command(next_help_heading = "Outside solver")]
#[serde(rename_all = "kebab-case")]
pub(crate) struct SolverSettings {
    /// Let this program do the search, such as "python3 mine.py"; `rooklab examples` writes some
    #[arg(long, value_name = "COMMAND", value_parser = command)]
    pub solver: Option<String>,
    /// The longest that the solver may be silent [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = limit)]
    pub solver_timeout: Option<f64>,
    /// The longest that the solver may take for one problem, whose outcome is then `timeout`
    #[arg(long, value_name = "SECONDS", value_parser = limit)]
    pub solver_time_limit: Option<f64>,
}

/// Its methods take the `name` of the solver that is to work: that of `--solver`, or of an agent in
/// Python.
impl SolverSettings {
    /// Writes out the default limit. A solver in memory has none, as it may stand at a breakpoint.
    pub(crate) fn complete(&mut self, name: Option<&str>) {
        if name.is_some_and(|name| !name.starts_with(IN_MEMORY)) {
            self.solver_timeout.get_or_insert(USUAL_SILENCE);
        }
    }

    pub(crate) fn unused(name: Option<&str>) -> Vec<Unused> {
        let limits =
            ["solver-timeout", "solver-time-limit"].map(|key| (key, "there is no --solver"));
        if name.is_some() { Vec::new() } else { limits.into() }
    }

    /// The solver with its time limits: the one that is `registered`, or else that of `--solver`, to
    /// be run in `folder`. People open each other's runs, so that command must be among the `given`
    /// settings, and not just stored.
    pub(crate) fn program(
        &self,
        registered: Option<&Program>,
        given: &toml::Table,
        folder: &Path,
    ) -> Result<Option<Program>, Error> {
        let program = match (registered, &self.solver) {
            (Some(program), _) => Program { inbox: Inbox::new(&program.folder), ..program.clone() },
            (None, None) => return Ok(None),
            (None, Some(command)) if given.get(SOLVER) == Some(&command.as_str().into()) => {
                let line = CommandLine::new(command, folder);
                Program::new(command, &line.files(), Start::Spawn(line.words), folder)?
            }
            (None, Some(command)) => {
                return Err(Error::NotGiven { key: SOLVER, value: command.clone() });
            }
        };
        let duration = |seconds: Option<f64>| Duration::try_from_secs_f64(seconds?).ok();
        let silence = duration(self.solver_timeout).unwrap_or(Duration::MAX);
        let timeouts = Timeouts { silence, problem: duration(self.solver_time_limit) };
        Ok(Some(Program { timeouts, ..program }))
    }

    /// Refuses any of the `given` settings that a solver would go without.
    pub(crate) fn check(unused: &[Unused], given: &toml::Table) -> Result<(), Error> {
        match unused.iter().find(|(key, _)| given.contains_key(*key)) {
            Some((key, _)) => Err(Error::usage(format!(
                "--{key} is for the built-in algorithms, and has no effect on yours; leave it out"
            ))),
            None => Ok(()),
        }
    }
}

fn command(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("expected a command, such as \"python3 mine.py\""),
        text if CommandLine::new(text, Path::new("")).name().is_empty() => {
            Err("a quote in the command is not closed, or it names no program")
        }
        text => Ok(text.to_owned()),
    }
}

fn limit(text: &str) -> Result<f64, &'static str> {
    seconds(text).map(|limit| limit.as_secs_f64())
}

/// A solver that the user has given. Nothing else can start a process.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    /// Its command or its name, as a run stores it.
    pub command: String,
    start: Start,
    /// Absolute.
    pub folder: PathBuf,
    timeouts: Timeouts,
    /// The files that the command names.
    pub named: Vec<SourceFile>,
    /// A short digest of them all. Runs record it, so the way to compute it must not change.
    pub revision: u32,
    /// Of one in memory: the digests of its classes, functions and constants.
    pub definitions: BTreeMap<String, u64>,
    inbox: Inbox,
    /// Whether its messages and failures are kept from the terminal, which is in other use.
    pub is_quiet: bool,
}

#[derive(Debug, Clone)]
enum Start {
    /// As a process, with these words.
    Spawn(Vec<String>),
    /// By sending a link to the thread that runs it.
    Link(Sender<Link>),
}

impl Program {
    fn new(command: &str, files: &[String], start: Start, folder: &Path) -> Result<Self, Error> {
        let folder =
            std::path::absolute(Path::new(".").join(folder)).map_err(Error::io("find", folder))?;
        let (mut named, mut revision) = (Vec::new(), Xxh3::new());
        for name in files {
            let unreadable = Error::io("read", name.as_ref());
            named.push(SourceFile::named(name, &folder).map_err(&unreadable)?);
            let mut content = fs::read(folder.join(name)).map_err(unreadable)?;
            content.retain(|&byte| byte != b'\r');
            revision.update(&xxh3_64(&content).to_le_bytes());
        }
        Ok(Self {
            command: command.to_owned(),
            start,
            inbox: Inbox::new(&folder),
            folder,
            timeouts: Timeouts { silence: Duration::MAX, problem: None },
            named,
            revision: revision.digest() as u32,
            definitions: BTreeMap::new(),
            is_quiet: false,
        })
    }

    /// The agent that is called `name` in a `file` of Python. The package's program serves it.
    pub(crate) fn in_file(name: &str, file: &str, folder: &Path) -> Result<Self, Error> {
        let program = own_program().map_err(Error::io("find", "rooklab".as_ref()))?;
        let program = program.iter().map(|word| word.to_string_lossy().into_owned());
        let words = program.chain(["--serve".to_owned(), name.to_owned()]).collect();
        Self::new(name, &[file.to_owned()], Start::Spawn(words), folder)
    }

    /// A solver in this process, which answers on each of the `links` in turn.
    pub(crate) fn in_memory(
        name: &str,
        definitions: BTreeMap<String, u64>,
        links: Sender<Link>,
    ) -> Result<Self, Error> {
        Ok(Self { definitions, ..Self::new(name, &[], Start::Link(links), Path::new(""))? })
    }

    /// The files that the command names.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.named.iter().map(|file| self.folder.join(&file.name)).collect()
    }

    /// Whether it would use `source` as that was.
    pub(crate) fn has(&self, source: &SourceFile) -> bool {
        match self.named.iter().find(|own| own.name == source.name) {
            Some(own) => own.digest == source.digest,
            None => source.is_unchanged(&self.folder),
        }
    }

    /// The files that its processes have loaded since the last call, as they were at the time.
    pub(crate) fn take_sources(&self) -> BTreeSet<SourceFile> {
        self.inbox.take()
    }

    /// Whether it is in this process. It then works on one thing at a time, and cannot be replaced.
    pub(crate) const fn is_in_memory(&self) -> bool {
        matches!(self.start, Start::Link(_))
    }

    /// Starts it for a run with this `seed`, and sends it its first message.
    pub(crate) fn start(&self, seed: u64, message: &impl Serialize) -> Result<Process, Error> {
        // They may have been edited since the last process started.
        for SourceFile { name, .. } in &self.named {
            let source = SourceFile::named(name, &self.folder);
            self.inbox.add(source.map_err(Error::io("read", name.as_ref()))?);
        }
        let mut process = match &self.start {
            Start::Spawn(words) => self.spawn(words, seed)?,
            Start::Link(links) => {
                let (process, link) = Process::in_memory(self.timeouts, self.inbox.clone());
                // If nobody takes the link, the first question to the solver fails.
                let _ = links.send(link);
                process
            }
        };
        process.send(message, &|| false).expect("no line is waiting yet");
        Ok(process)
    }

    fn spawn(&self, words: &[String], seed: u64) -> Result<Process, Error> {
        let line = CommandLine { words: words.to_vec(), ..CommandLine::new("", &self.folder) };
        let mut command = line.command();
        // Otherwise Python goes through a set of strings in another order in each process.
        if env::var_os("PYTHONHASHSEED").is_none_or(|given| given.is_empty()) {
            command.env("PYTHONHASHSEED", (seed as u32).to_string());
        }
        let echo: fn(&str) = if self.is_quiet { |_| {} } else { to_user };
        let (inbox, suspicion) = (self.inbox.clone(), line.line_ends_fault());
        Process::spawn(command, self.timeouts, inbox, echo, suspicion).map_err(|cause| {
            let remedy = line.remedy().map(|remedy| format!("\n{remedy}")).unwrap_or_default();
            self.failed(&format!("cannot be started: {cause}{remedy}"), "")
        })
    }

    /// The error that ends a command. `cause` follows "the solver".
    pub(crate) fn failed(&self, cause: &str, last_words: &str) -> Error {
        let words = if last_words.is_empty() { "" } else { "\nits last words:\n" };
        Error::Solver(format!("the solver `{}` {cause}{words}{last_words}", self.command))
    }
}

/// A command that is split into words, and the folder that it runs in.
struct CommandLine<'a> {
    words: Vec<String>,
    folder: &'a Path,
    is_windows: bool,
}

impl<'a> CommandLine<'a> {
    /// It has no words if a quote is not closed.
    fn new(text: &str, folder: &'a Path) -> Self {
        Self::on(cfg!(windows), text, folder)
    }

    fn on(is_windows: bool, text: &str, folder: &'a Path) -> Self {
        // On Windows a backslash is part of a path. It hides as a NUL, which no argument can hold.
        let text = if is_windows { text.replace('\\', "\0") } else { text.to_owned() };
        let words = shlex::split(&text).unwrap_or_default();
        let words = words.iter().map(|word| word.replace('\0', "\\")).collect();
        Self { words, folder, is_windows }
    }

    /// The first word.
    fn name(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// Its words that are files, and those that follow an `=` as in `--config=FILE`.
    fn files(&self) -> Vec<String> {
        let with_values = |word: &String| {
            let values = word.split('=').skip(1).map(str::to_owned);
            [word.clone()].into_iter().chain(values).collect::<Vec<_>>()
        };
        // Windows runs NAME.exe for NAME.
        let executable = self.is_windows.then(|| format!("{}.exe", self.name()));
        let names = executable.into_iter().chain(self.words.iter().flat_map(with_values));
        names.filter(|name| self.folder.join(name).is_file()).collect()
    }

    fn command(&self) -> Command {
        let mut command = Command::new(self.program(&env::var_os("PATH").unwrap_or_default()));
        command.args(self.words.iter().skip(1)).current_dir(self.folder);
        command
    }

    /// A bare name is left to be looked up in `search_path`, as a shell would.
    fn program(&self, search_path: &OsStr) -> PathBuf {
        match self.name() {
            name if name.contains(std::path::is_separator) => self.folder.join(name),
            "python3" if self.is_windows => {
                python_of_windows(search_path).unwrap_or_else(|| "python3".into())
            }
            name => name.into(),
        }
    }

    /// What to do about a program that the system cannot start, if that is known.
    fn remedy(&self) -> Option<String> {
        let name = self.name();
        if let Some(file) = python_file(name) {
            return Some(format!("a solver is a whole command, such as \"python3 {file}\""));
        }
        if name.contains('=') {
            return Some(format!(
                "it runs without a shell, so {name} is taken for a program; \
                 put `env` before it, or set the variable for rooklab itself"
            ));
        }
        self.line_ends_fault().or_else(|| {
            let remedy = "name its interpreter first, or make it executable and give it as ./NAME";
            self.folder.join(name).is_file().then(|| remedy.to_owned())
        })
    }

    /// Unix takes a carriage return for part of a word, in a `#!` line and in a shell's script.
    fn line_ends_fault(&self) -> Option<String> {
        let shell = Path::new(self.name()).file_name()?.to_str()?;
        let is_shell = ["sh", "bash", "dash", "zsh"].contains(&shell);
        let script = self.words.get(usize::from(is_shell)).filter(|_| !self.is_windows)?;
        let content = fs::read(self.folder.join(script)).ok()?;
        let first_line = content.split(|&byte| byte == b'\n').next()?;
        (first_line.ends_with(b"\r") && (is_shell || first_line.starts_with(b"#!")))
            .then(|| format!("{script} has Windows line ends (CRLF); save it with Unix ones (LF)"))
    }
}

/// Windows' installers and virtual environments have `python` or the launcher `py`. `python3` is
/// often just a link in `WindowsApps` that opens the Microsoft Store.
fn python_of_windows(search_path: &OsStr) -> Option<PathBuf> {
    let folders = || env::split_paths(search_path).filter(|it| !it.ends_with("WindowsApps"));
    let pythons = folders().flat_map(|it| [it.join("python3.exe"), it.join("python.exe")]);
    pythons.chain(folders().map(|it| it.join("py.exe"))).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(files: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        for path in files.iter().map(|name| folder.path().join(name)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    #[test]
    fn a_backslash_escapes_on_unix_and_is_part_of_a_path_on_windows() {
        let words = |is_windows, text| CommandLine::on(is_windows, text, Path::new("")).words;
        assert_eq!(words(false, r"python3 my\ solver.py"), ["python3", "my solver.py"]);
        assert_eq!(
            words(true, r#"C:\bin\python.exe "\\host\my solvers\" '.\a b.py'"#),
            [r"C:\bin\python.exe", r"\\host\my solvers\", r".\a b.py"]
        );
    }

    #[test]
    fn on_windows_a_solver_named_without_exe_is_among_the_files() {
        let folder = folder_with(&["bin/solver.exe", "a.toml"]);
        let files = |text| CommandLine::on(true, text, folder.path()).files();
        assert_eq!(files("bin/solver --config=a.toml"), files("bin/solver.exe a.toml"));
        assert_eq!(files("bin/solver"), ["bin/solver.exe"]);
    }

    #[test]
    fn on_windows_python3_is_the_first_python_that_is_installed() {
        let root = folder_with(&["WindowsApps/python3.exe", "Windows/py.exe", "venv/python.exe"]);
        let program = |folders: &[&str]| {
            let path = env::join_paths(folders.iter().map(|it| root.path().join(it))).unwrap();
            CommandLine::on(true, "python3 a.py", root.path()).program(&path)
        };
        assert!(program(&["WindowsApps", "Windows", "venv"]).ends_with("venv/python.exe"));
        assert!(program(&["WindowsApps", "Windows"]).ends_with("Windows/py.exe"));
        assert_eq!(program(&["WindowsApps"]), Path::new("python3"));
    }
}
