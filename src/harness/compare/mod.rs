//! Comparing runs, studies and CSVs.
//!
//! The paths of a [`Selection`] stand for [`Arm`]s, which users see as rows. Their data takes three
//! forms:
//!
//! 1. An [`Observation`] of each run, and its puzzle's own results, from its record and its logs.
//! 2. For each [`Measure`] and arm, a [`statistics::Sample`] of numbers by seed and by problem.
//! 3. The tables and the ranking of a [`Comparison`], which [`text`] puts into words.

mod analysis;
mod arm;
mod comparison;
mod measure;
mod observation;
mod ranking;
mod selection;
pub(crate) mod sheet;
mod source;
pub(crate) mod statistics;
pub(crate) mod text;

pub(crate) use self::analysis::Analysis;
pub(crate) use self::arm::{Arm, Fact, Notes};
pub(crate) use self::comparison::{Appendix, Comparison, Figures, Plotted};
pub(crate) use self::measure::{Direction, Judged, Measure};
pub(crate) use self::observation::{Observation, Point};
pub(crate) use self::ranking::{MeasureTable, Place};
pub(crate) use self::selection::{Argument, Focus, Selection, Set};
