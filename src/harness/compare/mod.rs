//! Comparing runs, studies and CSVs.
//!
//! Each path gives one or more [`Arm`]s, which users see as rows. Their puzzle sorts them into
//! [`Comparison`]s, in which every [`Measure`] sets each of them against the first.

mod arm;
mod comparison;
mod exhibits;
mod focus;
mod measure;
mod opened;
mod reading;
mod revisions;
pub(crate) mod sheet;
mod source;
pub(crate) mod statistics;
pub(crate) mod text;

use std::path::PathBuf;

pub(crate) use arm::{Arm, Run};
pub(crate) use comparison::{Comparison, Cost, MeasureTable};
pub(crate) use exhibits::{Appendix, Exhibits};
pub(crate) use focus::{Focus, Set};
use itertools::Itertools;
pub(crate) use measure::{Direction, Judged, Measure};

pub(crate) use opened::Opened;
pub(crate) use reading::Reading;

use self::source::Sources;
use super::files::Warn;
use super::study::Manifest;
use super::{Error, Puzzles};

/// All that is made of the results that a user names.
pub(crate) struct Analysis {
    /// There is at least one, and more only if some arms are not comparable.
    pub comparisons: Vec<Comparison>,
    /// How many arms there would be if all had results.
    pub expected: usize,
    /// What a reader must know of the results, each in whole sentences.
    pub notes: Vec<String>,
    /// The studies among the paths.
    pub studies: Vec<Manifest>,
}

impl Analysis {
    /// Compares what is at `paths`. A run or cell that stands alone is compared with its round 0.
    pub(crate) fn of(
        paths: &[PathBuf],
        focus: Focus,
        is_for_report: bool,
        puzzles: Puzzles,
        warn: Warn,
    ) -> Result<Self, Error> {
        let Sources { sources, studies, mut checkpoints } = Sources::of(paths, focus, puzzles)?;
        let (mut notes, mut comparisons) = (Vec::new(), Vec::<Comparison>::new());
        for puzzle in sources.iter().map(|own| own.puzzle).unique_by(|it| it.profile().tag) {
            let name = puzzle.profile().name;
            let sources = sources.iter().filter(|own| own.puzzle.profile().name == name).collect();
            let checkpoints = &mut checkpoints;
            let reading =
                Reading { sources, checkpoints, puzzles, is_for_report, notes: &mut notes, warn };
            let mut found = puzzle.compare(reading)?;
            if let Some(first) = comparisons.first() {
                let mismatch = format!("another game ({name}, not {})", first.puzzle.name);
                found.iter_mut().for_each(|other| other.mismatch = Some(mismatch.clone()));
            }
            comparisons.extend(found);
        }
        if comparisons.is_empty() {
            return Err(Error::NothingToCompare(notes));
        }
        notes.extend(comparisons.iter().flat_map(|comparison| revisions::notes(&comparison.arms)));
        let expected = sources.iter().filter(|source| !source.is_start).count();
        Ok(Self { comparisons, expected, notes, studies })
    }

    pub(crate) fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.comparisons.iter().flat_map(|comparison| &comparison.arms)
    }
}
