//! Comparing runs, studies and CSVs.
//!
//! The paths of a [`Selection`] stand for [`Arm`]s, which users see as rows. Their data takes three
//! forms:
//!
//! 1. An [`Observation`] of each run, and its puzzle's own results, from its record and its logs.
//! 2. For each [`Measure`] and arm, a [`statistics::Sample`] of numbers by seed and by problem.
//! 3. The tables and the ranking of a [`Comparison`], which [`text`] and [`tables`] show.

mod analysis;
mod arm;
mod comparison;
mod cost;
pub(crate) mod document;
pub(crate) mod latex;
mod measure;
mod selection;
pub(crate) mod statistics;
pub(crate) mod tables;
pub(crate) mod text;

pub(crate) use self::analysis::Analysis;
pub(crate) use self::arm::{Arm, Fact, Notes, Observation, Point, called, named};
pub(crate) use self::comparison::{Appendix, Comparison, Figures, MeasureTable, Place, Plotted};
pub(crate) use self::measure::{Direction, Judged, Measure};
pub(crate) use self::selection::{Argument, Focus, Selection, Set};
