//! The command line: the commands that serve every puzzle, and the way to each puzzle's own.
//! Each command has a file that parses, calls and prints.

mod compare;
mod completions;
mod examples;
mod focus;
mod inspect;
mod publish;
mod report;
mod run;
pub(crate) mod run_flags;
mod slurm;

use std::ffi::OsString;
use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, Command, FromArgMatches, Subcommand};

use self::run_flags::THREADS;
pub(crate) use self::run_flags::threads_flag;
use super::console::{self, signals};
use super::{Error, Puzzles, commands_of};
use crate::input::{NotWhole, whole};

#[derive(Subcommand)]
enum Shared {
    Inspect(inspect::Inspect),
    Run(run::RunStudy),
    Examples(examples::Examples),
    Compare(compare::Compare),
    Report(report::Report),
    Completions(completions::Completions),
    #[command(subcommand, hide = true)]
    Slurm(slurm::Slurm),
}

/// A program's whole command line.
pub(crate) struct CommandLine {
    program: Command,
    puzzles: Puzzles,
}

impl CommandLine {
    /// `program` has a name and a description, and gets its commands here.
    pub(crate) fn new(program: Command, puzzles: Puzzles) -> Self {
        let own = puzzles.iter().flat_map(|puzzle| puzzle.commands());
        let commands = own.chain(commands_of::<Shared>()).enumerate();
        let program = program
            .arg(threads_flag().hide(true))
            .subcommands(commands.map(|(place, command)| command.display_order(place)))
            .mut_subcommand("inspect", |inspect| {
                inspect.args(puzzles.iter().flat_map(|puzzle| puzzle.inspect_flags()))
            })
            .subcommand_required(true)
            .arg_required_else_help(true)
            .max_term_width(100);
        Self { program, puzzles }
    }

    /// Runs the command in `arguments`, of which the first is the program's name.
    pub(crate) fn main(self, arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
        let matches = parse(&self.program, arguments.into_iter().collect())
            .unwrap_or_else(|error| error.exit());
        let result = self.run(&matches).and_then(|()| Ok(console::flush()?));
        let Err(error) = result else {
            return signals::exit_code().unwrap_or(ExitCode::SUCCESS);
        };
        let _ = console::flush();
        console::error(&format!("{error:#}"));
        let is_usage = error.downcast_ref().is_some_and(Error::is_usage);
        signals::exit_code().unwrap_or(ExitCode::from(if is_usage { 2 } else { 1 }))
    }

    fn run(self, matches: &ArgMatches) -> anyhow::Result<()> {
        let Self { program, puzzles } = self;
        let threads = matches.get_one::<NonZeroU16>(THREADS).copied();
        if let Some(threads) = threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global()?;
        }
        let is_called = |command: &Command| Some(command.get_name()) == matches.subcommand_name();
        if let Some(puzzle) = puzzles.iter().find(|it| it.commands().iter().any(is_called)) {
            if threads.is_some() && !puzzle.profile().uses_threads {
                console::warn("--threads has no effect here: this command uses one thread".into());
            }
            return puzzle.run(matches, puzzles);
        }
        match Shared::from_arg_matches(matches)? {
            Shared::Inspect(command) => {
                command.run(matches.subcommand().map_or(matches, |(_, flags)| flags), puzzles)
            }
            Shared::Run(command) => command.run(threads.map(Into::into), puzzles),
            Shared::Examples(command) => command.run(puzzles),
            Shared::Compare(command) => command.run(puzzles),
            Shared::Report(command) => command.run(puzzles),
            Shared::Completions(command) => command.run(program),
            Shared::Slurm(command) => command.run(puzzles),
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
