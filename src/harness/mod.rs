//! All that serves every puzzle and names none: runs, studies, comparisons, reports, the console.

pub(crate) mod compare;
pub(crate) mod console;
pub(crate) mod driver;
mod error;
pub(crate) mod files;
pub(crate) mod flags;
pub(crate) mod numbers;
pub(crate) mod output;
pub(crate) mod plot;
pub(crate) mod puzzle;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod settings;
pub(crate) mod sheet;
pub(crate) mod solver;
pub(crate) mod study;
#[cfg(test)]
mod tests;
pub(crate) mod writer;

pub use error::LoadError;
pub(crate) use error::{Blame, Error};
