//! The state of a run, as the loop drives it.

use std::any::Any;

use super::{Logs, Revision, Stored, Total};
use crate::harness::solver::{Program, Solver};
use crate::harness::{Blame, Error, Profile};

/// Says whether to stop as soon as possible.
pub(crate) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// Work that advances in short steps, through rounds such as epochs. Round 0 logs the state before
/// any work. Nothing in it may depend on the clock or on how many rounds are planned.
pub(crate) trait Job: Any {
    /// The puzzle that it belongs to.
    fn profile() -> &'static Profile
    where
        Self: Sized;

    /// The stored job, or why there can be none such. No stored value may cause a later panic.
    fn restore(stored: &Stored) -> Result<Self, String>
    where
        Self: Sized;

    /// Appends its state in the latest format, with [`super::encode`].
    fn store(&self, bytes: &mut Vec<u8>);

    /// Its settings as resolved, by their flags. They are stored, and name a study's runs, so a
    /// setting that version 1 lacks is left out while it has its default.
    fn settings(&self) -> toml::Table;

    /// The defaults of the settings that may be left out. Giving one contradicts nothing.
    fn unstated_defaults(&self) -> toml::Table {
        toml::Table::new()
    }

    /// The algorithms that do its work, as this program has them.
    fn revisions(&self) -> Vec<Revision>;

    /// The names and contents of the files in `inputs/`.
    fn input_copies(&self) -> Vec<(&'static str, String)>;

    /// Those of the copies that its command must be given, each with its flag if it needs one.
    fn input_arguments(&self) -> Vec<(Option<&'static str>, &'static str)> {
        Vec::new()
    }

    /// What names its run in a study, besides its settings.
    fn identity(&self) -> Vec<(&'static str, String)> {
        self.input_copies()
    }

    /// The names and contents of the files that are written anew at each checkpoint.
    fn views(&self) -> Vec<(&'static str, Vec<u8>)> {
        Vec::new()
    }

    /// What its user should be told on opening it.
    fn caveat(&self) -> Option<&'static str> {
        None
    }

    /// The outside solver that does its work, if one does.
    fn solver(&self) -> Option<&Solver> {
        None
    }

    /// Lets `program` do its work up to `total`. The job is new, or has that command as its solver.
    fn hand_over(&mut self, _program: Program, _total: Option<Total>) -> Result<(), Error> {
        Err(Error::refused("this puzzle takes no outside solver", Blame::Setting(Solver::KEY)))
    }

    /// Does a fraction of a second's work. If `stop` cuts it short, it leaves no trace.
    fn step(&mut self, logs: &mut Logs, stop: Stop) -> Result<(), Error>;

    /// The last round that is wholly logged.
    fn completed(&self) -> Option<u32>;

    /// How much of the next round is done, from 0 to 1.
    fn fraction(&self) -> f64 {
        0.0
    }

    /// The work in the completed rounds, if [`Profile::effort`] names a unit.
    fn effort(&self) -> u64 {
        0
    }

    /// A few words on the results so far, for a progress display.
    fn status(&self) -> String;

    /// Whether it has come to an end of its own, which stands for any total.
    fn has_ended(&self) -> bool {
        false
    }

    /// Whether it has ended by breaking down, and holds just what it had reached.
    fn has_failed(&self) -> bool {
        false
    }

    /// Whether further rounds would change nothing. This ends a run that has no total.
    fn is_spent(&self) -> bool {
        false
    }
}
