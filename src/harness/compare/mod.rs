//! Comparing runs, studies and CSVs.
//!
//! The paths of a [`Selection`] stand for [`Arm`]s, which users see as rows. Their data takes three
//! forms:
//!
//! 1. A puzzle's own results of each run, which it reads through the [`Loader`].
//! 2. For each [`Measure`] and arm, a [`statistics::Sample`] of numbers by seed and by problem.
//! 3. The tables and the ranking of a [`Comparison`], which [`text`] puts into words.

mod analysis;
mod arm;
mod comparison;
mod loaded;
mod loader;
mod measure;
mod ranking;
mod selection;
pub(crate) mod sheet;
mod source;
pub(crate) mod statistics;
pub(crate) mod text;

pub(crate) use self::analysis::Analysis;
pub(crate) use self::arm::{Arm, Fact, Run};
pub(crate) use self::comparison::{Appendix, Comparison, Figures, Plotted};
pub(crate) use self::loaded::LoadedRun;
pub(crate) use self::loader::{Loader, Notes};
pub(crate) use self::measure::{Direction, Judged, Measure};
pub(crate) use self::ranking::{MeasureTable, Place};
pub(crate) use self::selection::{Argument, Focus, Selection, Set};
