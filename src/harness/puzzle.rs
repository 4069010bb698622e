//! What the harness needs to know of a puzzle.

use std::io::Write;

use clap::{Arg, ArgMatches, Command};

use super::compare::{Comparison, Loader};
use super::files::Warn;
use super::run::{Config, Job, Registry, Saved, Stored};
use super::study::{Experiment, ResolvedCell};
use super::{Error, Profile};

/// The puzzles of this program, in the order of `--help`. A bare CSV holds results of the first.
pub(crate) type Puzzles = &'static Vec<Box<dyn Puzzle>>;

impl Registry for Vec<Box<dyn Puzzle>> {
    fn profiles(&self) -> Vec<&'static Profile> {
        self.iter().map(|puzzle| puzzle.profile()).collect()
    }

    fn restore(&'static self, puzzle: &Profile, stored: &Stored) -> Result<Box<dyn Job>, String> {
        puzzle_of(self, puzzle).restore(stored)
    }
}

/// The puzzle that has this `profile`.
pub(crate) fn puzzle_of(puzzles: Puzzles, profile: &Profile) -> &'static dyn Puzzle {
    let found = puzzles.iter().find(|puzzle| puzzle.profile().tag == profile.tag);
    &**found.expect("profiles come from these puzzles")
}

/// One puzzle, with any components that a user has added to it.
pub(crate) trait Puzzle: Send + Sync {
    fn profile(&self) -> &'static Profile;

    /// Its top-level commands.
    fn commands(&self) -> Vec<Command>;

    /// Runs the subcommand of `matches`, which is one of its own.
    fn run(&self, matches: &ArgMatches, puzzles: Puzzles) -> anyhow::Result<()>;

    /// The stored job, or why there can be none such. No stored value may cause a later panic. A
    /// job whose components this program lacks can still be looked at.
    fn restore(&self, stored: &Stored) -> Result<Box<dyn Job>, String>;

    /// The config that leaves everything open, and so resumes any run as it is.
    fn resumption(&self) -> Box<dyn Config>;

    /// The cells of `experiment`, as [`resolve`](super::study::resolve) checks them.
    fn cells(&self, experiment: &Experiment, warn: Warn) -> Result<Vec<ResolvedCell>, Error>;

    /// The row that a run's curve would have if a round had ended at exactly this `effort`.
    fn row_at(&self, _saved: &Saved, _effort: u64) -> Option<Vec<String>> {
        None
    }

    /// The flags that it adds to `inspect`, for its own runs.
    fn inspect_flags(&self) -> Vec<Arg> {
        Vec::new()
    }

    /// What `inspect` prints of one of its runs.
    fn inspect(&self, inspection: Inspection) -> anyhow::Result<String>;

    /// Measures those of the rows of `compare` and `report` that are its own.
    fn compare(&self, loader: Loader) -> Result<Vec<Comparison>, Error>;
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
