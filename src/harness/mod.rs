//! All that serves every puzzle and names none: runs, studies, comparisons, reports, the console.

pub(crate) mod cells;
pub(crate) mod choice;
pub(crate) mod cli;
pub(crate) mod compare;
pub(crate) mod console;
mod error;
pub(crate) mod files;
pub(crate) mod numbers;
pub(crate) mod plot;
mod profile;
mod puzzle;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod solver;
pub(crate) mod study;

pub use error::LoadError;
pub(crate) use error::{Blame, Error};
pub(crate) use profile::{LogSpec, Profile, packaged};
pub(crate) use puzzle::{Inspection, Puzzle, Puzzles, commands_of, puzzle_of};
