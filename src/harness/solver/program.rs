//! A solver's command: as a run stores it, which is only text, and as a user gives it to be run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use clap::Args;
use serde::Serialize;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::Process;
use crate::harness::numbers::seconds;
use crate::harness::run::Revision;
use crate::harness::{Blame, Error};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Default, Args)]
pub(crate) struct SolverFlags {
    /// Let this program do the search, such as "python3 greedy.py"; `rooklab examples` writes some
    #[arg(long, value_name = "COMMAND", value_parser = command)]
    solver: Option<String>,
    /// The longest that the solver may be silent [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    solver_timeout: Option<Duration>,
}

impl SolverFlags {
    /// The solver that is given, to be run in `folder`.
    pub(crate) fn program(&self, folder: &Path) -> Result<Option<Program>, Error> {
        let timeout = self.solver_timeout.unwrap_or(DEFAULT_TIMEOUT);
        self.solver.as_ref().map(|command| Program::new(command, folder, timeout)).transpose()
    }
}

fn command(text: &str) -> Result<String, &'static str> {
    match shlex::split(text) {
        None => Err("a quote in the command is not closed"),
        Some(words) if words.is_empty() => Err("expected a command, such as \"python3 greedy.py\""),
        Some(_) => Ok(text.trim().to_owned()),
    }
}

/// A command that the user has given. Nothing else can start a process.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    pub command: String,
    /// Absolute.
    pub folder: PathBuf,
    pub timeout: Duration,
    /// Of the files that the command names.
    pub digest: u64,
}

impl Program {
    pub(crate) fn new(command: &str, folder: &Path, timeout: Duration) -> Result<Self, Error> {
        let folder =
            std::path::absolute(Path::new(".").join(folder)).map_err(Error::io("find", folder))?;
        let mut program = Self { command: command.to_owned(), folder, timeout, digest: 0 };
        let mut hasher = Xxh3::new();
        for path in program.files() {
            let mut content = fs::read(&path).map_err(Error::io("read", &path))?;
            // Git changes the line ends of source files from one system to the next.
            content.retain(|&byte| byte != b'\r');
            hasher.update(&xxh3_64(&content).to_le_bytes());
        }
        program.digest = hasher.digest();
        Ok(program)
    }

    /// Its words that are files, and those that follow an `=` as in `--config=FILE`.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let words = self.words();
        let names =
            words.iter().flat_map(|word| [&**word].into_iter().chain(word.split('=').skip(1)));
        names.map(|name| self.folder.join(name)).filter(|path| path.is_file()).collect()
    }

    /// Its files stand in for the number that a built-in algorithm has.
    pub(crate) fn revision(&self) -> Revision {
        Revision::new(self.command.as_str(), self.digest as u32)
    }

    /// Starts a process, and sends it its first message.
    pub(crate) fn start(&self, message: &impl Serialize) -> Result<Process, Error> {
        let words = self.words();
        let (name, arguments) =
            words.split_first().map_or(("", &[][..]), |(name, rest)| (name, rest));
        // A bare name is looked up in PATH, as a shell would.
        let is_path = name.contains(std::path::is_separator);
        let mut command = Command::new(if is_path { self.folder.join(name) } else { name.into() });
        command.args(arguments).current_dir(&self.folder);
        let mut process = Process::spawn(command, self.timeout).map_err(|cause| {
            let remedy = if self.folder.join(name).is_file() {
                "; name its interpreter first, or make it executable and give it as ./NAME"
            } else {
                ""
            };
            self.failed(&format!("cannot be started: {cause}{remedy}"), "")
        })?;
        process.send(message, &|| false).expect("no line is waiting yet");
        Ok(process)
    }

    /// The error that ends a command. `cause` follows "the solver".
    pub(crate) fn failed(&self, cause: &str, last_words: &str) -> Error {
        let words = if last_words.is_empty() { "" } else { "\nits last words:\n" };
        Error::Solver(format!("the solver `{}` {cause}{words}{last_words}", self.command))
    }

    fn words(&self) -> Vec<String> {
        shlex::split(&self.command).unwrap_or_default()
    }
}

/// The solver of a run. People open each other's runs, so a stored command is never run.
#[derive(Debug, Clone)]
pub(crate) enum Solver {
    Stored(String),
    Given(Program),
}

impl Solver {
    /// Its key among a run's settings.
    pub(crate) const KEY: &str = "solver";

    pub(crate) fn command(&self) -> &str {
        match self {
            Self::Stored(command) | Self::Given(Program { command, .. }) => command,
        }
    }

    pub(crate) fn program(&self) -> Result<&Program, Error> {
        match self {
            Self::Given(program) => Ok(program),
            Self::Stored(command) => Err(Error::SolverNotGiven(command.clone())),
        }
    }

    pub(crate) fn revisions(&self) -> Vec<Revision> {
        self.program().iter().map(|program| program.revision()).collect()
    }

    /// Refuses any of the `given` settings that a solver would silently go without.
    pub(crate) fn check_settings(
        given: &toml::Table,
        is_relevant: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        given.keys().find(|key| !is_relevant(key)).map_or(Ok(()), |key| {
            let cause =
                format!("--{key} has no effect on an outside solver; leave one of them out");
            Err(Error::refused(cause, Blame::Settings))
        })
    }

    /// A run's settings: its command, and those of `all` that concern a solver too.
    pub(crate) fn settings(&self, mut all: toml::Table, relevant: &[&str]) -> toml::Table {
        all.retain(|key, _| relevant.contains(&key));
        [(Self::KEY.to_owned(), self.command().into())].into_iter().chain(all).collect()
    }
}
