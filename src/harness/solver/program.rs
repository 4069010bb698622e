//! A solver's command: as a run stores it, which is only text, and as a user gives it to be run.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use super::command::CommandLine;
use super::pipes;
use super::process::{Process, Timeouts};
use super::sources::{Inbox, Source};
use crate::harness::numbers::seconds;
use crate::harness::run::Revision;
use crate::harness::{Blame, Error};

/// The first word of a command that stands for the program that has started rooklab.
const CALLER: &str = "-";

#[derive(Debug, Clone, Default, Args)]
pub(crate) struct SolverFlags {
    /// Let this program do the search, such as "python3 mine.py"; `rooklab examples` writes some
    #[arg(long, value_name = "COMMAND", value_parser = command)]
    solver: Option<String>,
    /// The longest that the solver may be silent [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    solver_timeout: Option<Duration>,
    /// The longest that the solver may take for one problem, whose outcome is then `timeout`
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    solver_time_limit: Option<Duration>,
}

impl SolverFlags {
    /// The solver that is given, to be run in `folder`.
    pub(crate) fn program(&self, folder: &Path) -> Result<Option<Program>, Error> {
        let Some(command) = &self.solver else { return Ok(None) };
        let program = Program::new(command, folder, self.timeouts(command))?;
        Ok(Some(Program { is_silence_given: self.solver_timeout.is_some(), ..program }))
    }

    fn timeouts(&self, command: &str) -> Timeouts {
        // The caller may be standing at a breakpoint.
        let default = if is_caller(command) { Duration::MAX } else { Duration::from_secs(30) };
        Timeouts {
            silence: self.solver_timeout.unwrap_or(default),
            problem: self.solver_time_limit,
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

fn is_caller(command: &str) -> bool {
    command.split_whitespace().next() == Some(CALLER)
}

/// A command that the user has given. Nothing else can start a process.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    pub command: String,
    /// Absolute.
    pub folder: PathBuf,
    pub timeout: Timeouts,
    pub is_silence_given: bool,
    /// The files that the command names.
    pub named: Vec<Source>,
    /// The digests of the classes, functions and constants that a caller has in its memory.
    pub definitions: BTreeMap<String, u64>,
    pub inbox: Inbox,
    /// Whether its messages and failures are kept from the terminal, which is in other use.
    pub is_quiet: bool,
}

impl Program {
    pub(crate) fn new(command: &str, folder: &Path, timeout: Timeouts) -> Result<Self, Error> {
        let folder =
            std::path::absolute(Path::new(".").join(folder)).map_err(Error::io("find", folder))?;
        let mut named = Vec::new();
        for name in CommandLine::new(command, &folder).files() {
            named.push(Source::named(&name, &folder).map_err(Error::io("read", name.as_ref()))?);
        }
        Ok(Self {
            command: command.to_owned(),
            inbox: Inbox::new(&folder),
            folder,
            timeout,
            is_silence_given: true,
            named,
            definitions: BTreeMap::new(),
            is_quiet: false,
        })
    }

    /// A copy for one run alone, which takes any time limit that is not given from those `kept`.
    pub(crate) fn for_run(&self, kept: Option<Timeouts>) -> Self {
        let Timeouts { silence, problem } = kept.unwrap_or(self.timeout);
        let timeout = Timeouts {
            silence: if self.is_silence_given { self.timeout.silence } else { silence },
            problem: self.timeout.problem.or(problem),
        };
        Self { timeout, inbox: Inbox::new(&self.folder), ..self.clone() }
    }

    /// The program that has started rooklab, as `--solver -` names it.
    pub(crate) fn caller() -> Result<Self, Error> {
        Self::new(CALLER, Path::new(""), SolverFlags::default().timeouts(CALLER))
    }

    /// The files that the command names.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.named.iter().map(|file| self.folder.join(&file.name)).collect()
    }

    /// Of the files that the command names.
    fn digest(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for file in &self.named {
            hasher.update(&file.digest.to_le_bytes());
        }
        hasher.digest()
    }

    /// What tells a study's runs apart, besides the command, before it has ever been started.
    pub(crate) fn identity(&self) -> Vec<(&'static str, String)> {
        let mut parts = vec![("solver's files", self.digest().to_string())];
        if !self.has_default_limits() {
            parts.push(("solver's time limits", self.timeout.to_string()));
        }
        parts
    }

    pub(crate) fn has_default_limits(&self) -> bool {
        self.timeout == SolverFlags::default().timeouts(&self.command)
    }

    /// Whether it would use `source` as that was.
    pub(crate) fn has(&self, source: &Source) -> bool {
        match self.named.iter().find(|own| own.name == source.name) {
            Some(own) => own.digest == source.digest,
            None => source.is_unchanged(&self.folder),
        }
    }

    /// The files that its processes have loaded since the last call, as they were at the time.
    pub(crate) fn take_sources(&self) -> BTreeSet<Source> {
        self.inbox.take()
    }

    /// Whether the solver is the program that has started rooklab. There is only one of that, and
    /// it cannot be started anew.
    pub(crate) fn is_caller(&self) -> bool {
        is_caller(&self.command)
    }

    /// Its files stand in for the number that a built-in algorithm has.
    pub(crate) fn revision(&self) -> Revision {
        Revision::new(self.command.as_str(), self.digest() as u32)
    }

    /// Starts a process for a run with this `seed`, and sends it its first message.
    pub(crate) fn start(&self, seed: u64, message: &impl Serialize) -> Result<Process, Error> {
        let line = CommandLine::new(&self.command, &self.folder);
        // They may have been edited since the last process started.
        for Source { name, .. } in &self.named {
            let source = Source::named(name, &self.folder);
            self.inbox.add(source.map_err(Error::io("read", name.as_ref()))?);
        }
        let started = if self.is_caller() {
            Process::of_caller(self.timeout, self.inbox.clone())
        } else {
            let mut command = line.command();
            // Otherwise Python goes through a set of strings in another order in each process.
            if env::var_os("PYTHONHASHSEED").is_none_or(|given| given.is_empty()) {
                command.env("PYTHONHASHSEED", (seed as u32).to_string());
            }
            let echo: fn(&str) = if self.is_quiet { |_| {} } else { pipes::to_user };
            Process::spawn(command, self.timeout, self.inbox.clone(), echo, line.line_ends_fault())
        };
        let mut process = started.map_err(|cause| {
            let remedy = line.remedy().map(|remedy| format!("\n{remedy}")).unwrap_or_default();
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
