//! The command line: the way to each command, and the two that only write out what is built in,
//! `examples` and `completions`. A command parses, calls and prints.

mod compare;
mod inspect;
mod run;
mod worker;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand};
use clap_complete::Shell;
use itertools::Itertools;

use crate::harness::Error;
use crate::harness::console::{self, Stdout, signals};
use crate::harness::flags::{THREADS, threads_flag};
use crate::harness::puzzle::Puzzle;
use crate::input::{NotWhole, is_python, whole};
use crate::lab::{COMPONENT_KEYS, Lab};
use crate::{endgame, teams};

const ABOUT: &str =
    "Learning experiments on two chess puzzles: the king and rook endgame, and peaceful teams";
const EXAMPLES: &str = "\
Examples:
  rooklab train                            Learn the 13 built-in problems
  rooklab solve --experience runs/endgame  Play them with what was learnt
  rooklab teams evolve --size 8            Evolve a board from nothing";

#[derive(Subcommand)]
enum Commands {
    #[command(flatten)]
    Endgame(Box<endgame::commands::Command>),
    #[command(flatten)]
    Teams(teams::commands::Group),
    Inspect(inspect::Inspect),
    Run(run::RunStudy),
    Examples(Examples),
    Compare(compare::Compare),
    Report(compare::Report),
    Completions(Completions),
    #[command(subcommand, hide = true)]
    Worker(worker::Worker),
}

/// A command line that has been read.
pub(crate) struct Invocation {
    program: Command,
    matches: ArgMatches,
}

impl Invocation {
    /// The threads that it is to work on, where 0 is one for each core.
    pub(crate) fn threads(&self) -> usize {
        match self.given_threads() {
            Some(threads) => threads.get().into(),
            None if self.matches.subcommand_name() == Some("worker") => worker::Worker::threads(),
            // Threads would only take turns at Python's lock.
            None => {
                self.components().any(|(key, name)| key == "heuristic" && is_python(name)).into()
            }
        }
    }

    fn given_threads(&self) -> Option<NonZeroU16> {
        self.matches.get_one(THREADS).copied()
    }

    /// The key and the value of each flag that names components.
    fn components(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let commands = std::iter::successors(Some(&self.matches), |it| Some(it.subcommand()?.1));
        commands.cartesian_product(COMPONENT_KEYS).flat_map(|(flags, key)| {
            let values = flags.try_get_raw(key).ok().flatten().into_iter().flatten();
            values.filter_map(move |value| Some((key, value.to_str()?)))
        })
    }
}

/// Tells the user of a command's error, and gives the status to end the process with.
pub(crate) fn conclude(result: anyhow::Result<()>) -> u8 {
    let flushed = console::flush();
    let Err(error) = result.and_then(|()| Ok(flushed?)) else {
        return signals::exit_status().unwrap_or(0);
    };
    console::error(&format!("{error:#}"));
    let is_usage = error.downcast_ref().is_some_and(Error::is_usage);
    signals::exit_status().unwrap_or(if is_usage { 2 } else { 1 })
}

impl Lab {
    /// Runs the command that the process was started with.
    #[must_use]
    pub fn main(mut self) -> ExitCode {
        let invocation =
            self.parse(std::env::args_os().collect()).unwrap_or_else(|error| error.exit());
        let pool = match invocation.threads() {
            0 => Ok(()),
            threads => rayon::ThreadPoolBuilder::new().num_threads(threads).build_global(),
        };
        conclude(pool.map_err(Into::into).and_then(|()| self.run(invocation))).into()
    }

    /// The first of the `words` is the program's name.
    pub(crate) fn parse(&self, words: Vec<OsString>) -> Result<Invocation, clap::Error> {
        let program = self.program();
        Ok(Invocation { matches: parse(&program, words)?, program })
    }

    fn program(&self) -> Command {
        let program = Commands::augment_subcommands(Command::new("rooklab"))
            .version(env!("CARGO_PKG_VERSION"))
            .about(ABOUT)
            .after_help(EXAMPLES)
            .arg(threads_flag().hide(true))
            .subcommand_required(true)
            .arg_required_else_help(true)
            .max_term_width(100);
        self.complete(program)
    }

    /// Tells each flag of `command` and its subcommands of the user's components.
    fn complete(&self, command: Command) -> Command {
        let command = command.mut_args(|flag| self.teams.complete(self.endgame.complete(flag)));
        command.mut_subcommands(|command| self.complete(command))
    }

    pub(crate) fn run(&mut self, invocation: Invocation) -> anyhow::Result<()> {
        for (key, value) in invocation.components() {
            self.import(key, value, Path::new(""))?;
        }
        let threads = invocation.given_threads();
        match Commands::from_arg_matches(&invocation.matches)? {
            Commands::Endgame(command) => command.run(&self.endgame),
            Commands::Teams(command) => {
                if threads.is_some() {
                    console::warn(
                        "--threads has no effect here: this command uses one thread".into(),
                    );
                }
                command.run(&self.teams)
            }
            Commands::Inspect(command) => command.run(self),
            Commands::Run(command) => command.run(self, threads.map(Into::into)),
            Commands::Examples(command) => command.run(),
            Commands::Compare(command) => command.run(self),
            Commands::Report(command) => command.run(self),
            Commands::Completions(command) => command.run(invocation.program),
            Commands::Worker(command) => command.run(self),
        }
    }
}

/// Parses a command line. A flag that refuses a whole number such as `1e5` or `12.0` is given its
/// digits instead, so no flag needs a parser for that, and a path or a name stays as it was typed.
fn parse(program: &Command, mut words: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    for at in 1..words.len() {
        let word = words[at].to_string_lossy().into_owned();
        let (flag, value) = word.split_at(word.find('=').map_or(0, |at| at + 1));
        let number = whole(value, Some('.'));
        // A comma parts the values of a list.
        if number == Err(NotWhole::Other) || value.parse::<u64>().is_ok() || value.contains(',') {
            continue;
        }
        let Err(error) = program.clone().try_get_matches_from(&words[..=at]) else { continue };
        let refused = error.get(ContextKind::InvalidValue).map(ToString::to_string);
        if error.kind() == ErrorKind::ValueValidation && refused.as_deref() == Some(value) {
            let explain = |cause| {
                clap::Error::raw(error.kind(), format!("invalid number '{value}': {cause}\n"))
            };
            words[at] = format!("{flag}{}", number.map_err(explain)?).into();
        }
    }
    program.clone().try_get_matches_from(words)
}

macro_rules! packaged {
    ($($folder:literal / $name:literal,)*) => {
        [$(($name, include_str!(concat!("../../", $folder, "/", $name)))),*]
    };
}

/// The names and contents of the files.
const FILES: &[(&str, &str)] = &packaged![
    "experiments" / "quickstart.toml",
    "experiments" / "strategies.toml",
    "experiments" / "policy-or-astar.toml",
    "experiments" / "transfer.toml",
    "experiments" / "stages.toml",
    "experiments" / "perfect-defender.toml",
    "experiments" / "solvers.toml",
    "experiments" / "greedy.py",
    "experiments" / "learner.py",
    "experiments" / "agents.toml",
    "experiments" / "value_iteration.py",
    "experiments" / "tune.py",
    "experiments" / "notebook.ipynb",
    "data" / "training.txt",
    "experiments" / "teams-operators.toml",
    "experiments" / "teams-solvers.toml",
    "experiments" / "pymoo_nsga2.py",
    "data" / "example-board.txt",
];
/// What the example solvers import.
const CLIENT: (&str, &str) = ("rooklab.py", include_str!("../../python/rooklab/_solver.py"));

/// Write the example studies and solvers, the 13 problems and the example board to a folder
#[derive(Args)]
#[command(after_help = "\
Example:
  rooklab examples
  rooklab run experiments/quickstart.toml")]
struct Examples {
    /// Where to write them; files that are there already are kept
    #[arg(default_value = "experiments")]
    dir: PathBuf,
}

impl Examples {
    fn run(self) -> anyhow::Result<()> {
        fs::create_dir_all(&self.dir)
            .with_context(|| format!("cannot create {}", self.dir.display()))?;
        let files = FILES.iter().chain([&CLIENT]);
        let is_study = |name| Path::new(name).extension().is_some_and(|end| end == "toml");
        for (name, text) in files.sorted_by_key(|(name, _)| !is_study(name)) {
            let path = self.dir.join(name);
            let shown = path.display();
            match File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    console::print(format!("kept  {shown}\n"))?;
                }
                written => {
                    written.with_context(|| format!("cannot write {shown}"))?;
                    console::print(format!("wrote {shown}\n"))?;
                }
            }
        }
        Ok(())
    }
}

/// Print a script that teaches your shell the commands and flags
#[derive(Args)]
#[command(after_help = "\
Example:
  rooklab completions bash > rooklab.bash")]
struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

impl Completions {
    fn run(self, mut program: Command) -> anyhow::Result<()> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "rooklab", &mut script);
        Ok(Stdout.write_all(&script)?)
    }
}
