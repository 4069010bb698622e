//! What the harness needs to know of a puzzle.

use std::io::Write;

use clap::{Arg, ArgMatches, Command};

use super::Error;
use super::compare::{Comparison, Loader};
use super::files::Warn;
use super::run::{Config, Job, LogSpec, Saved, Stored};
use super::study::{Experiment, Plan};

/// The puzzles of this program, in the order of `--help`. A bare CSV holds results of the first.
pub(crate) type Puzzles = &'static [Box<dyn Puzzle>];

/// A puzzle's names, on the command line and on the disk.
#[derive(Debug)]
pub(crate) struct Profile {
    /// In experiment files and in the default run folder.
    pub name: &'static str,
    /// Marks its checkpoints, so it must never change.
    pub tag: u32,
    /// The command that makes a run.
    pub command: &'static str,
    /// What its rounds are called, in flags and experiment files too.
    pub rounds: &'static str,
    /// The total when none is given.
    pub default_rounds: u32,
    /// What its cost is counted in.
    pub cost_unit: &'static str,
    /// The same, if a cost can be the total too: a flag, and a column of the curve.
    pub effort: Option<&'static str>,
    /// The CSV files that grow as it runs. The first is the curve, which `study.csv` gathers.
    pub logs: &'static [LogSpec],
    /// The names of [`Job::views`].
    pub views: &'static [&'static str],
    /// For each CSV that it writes but cannot compare, besides its curve, some columns that tell
    /// it from others. A user who names one is told what to give instead.
    pub other_csvs: &'static [&'static str],
    /// The names and contents of the files that `examples` writes.
    pub examples: &'static [(&'static str, &'static str)],
    /// Whether `--threads` speeds up a run.
    pub uses_threads: bool,
}

impl Profile {
    pub(crate) const fn curve(&self) -> LogSpec {
        self.logs[0]
    }
}

/// One puzzle, with any components that a user has added to it.
pub(crate) trait Puzzle: Send + Sync {
    fn profile(&self) -> &'static Profile;

    /// Its top-level commands.
    fn commands(&self) -> Vec<Command>;

    /// Adds to one of its flags what only this value knows, such as the names of a user's components.
    fn complete(&self, flag: Arg) -> Arg {
        flag
    }

    /// Runs the subcommand of `matches`, which is one of its own.
    fn run(&self, matches: &ArgMatches, puzzles: Puzzles) -> anyhow::Result<()>;

    /// The stored job, or why there can be none such. No stored value may cause a later panic. A
    /// job whose components this program lacks can still be looked at.
    fn restore(&self, stored: &Stored) -> Result<Box<dyn Job>, String>;

    /// The config that leaves everything open, and so resumes any run as it is.
    fn resumption(&self) -> Box<dyn Config>;

    /// The runs that `experiment` asks for; see [`Plan::new`].
    fn plan(&self, experiment: &Experiment, warn: Warn) -> Result<Plan, Error>;

    /// The flags that it adds to `inspect`, for its own runs.
    fn inspect_flags(&self) -> Vec<Arg> {
        Vec::new()
    }

    /// What `inspect` prints of one of its runs.
    fn inspect(&self, inspection: Inspection) -> anyhow::Result<String>;

    /// Measures those of the rows of `compare` and `report` that are its own.
    fn compare(&self, loader: Loader) -> Result<Vec<Comparison>, Error>;

    /// What `text` is, in words that follow a file's name, if it is one of its inputs. Outputs
    /// never replace such a file.
    fn recognise(&self, _text: &str) -> Option<&'static str> {
        None
    }
}

/// A request to `inspect` a run.
pub(crate) struct Inspection<'a> {
    pub saved: &'a Saved,
    /// Takes what the run holds, as a table.
    pub csv: Option<&'a mut dyn Write>,
    /// Has the values of [`Puzzle::inspect_flags`].
    pub flags: &'a ArgMatches,
    pub puzzles: Puzzles,
}

/// The commands of a derived `Subcommand`, for [`Puzzle::commands`].
pub(crate) fn commands_of<S: clap::Subcommand>() -> Vec<Command> {
    S::augment_subcommands(Command::new("")).get_subcommands().cloned().collect()
}

/// Files of the package, for [`Profile::examples`].
macro_rules! packaged {
    ($($folder:literal / $name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name)))),*]
    };
}
pub(crate) use packaged;
