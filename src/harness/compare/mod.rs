//! Comparing runs, studies and CSVs.
//!
//! Each path gives one or more [`Arm`]s, which users see as rows. Their puzzle sorts them into
//! [`Comparison`]s, which rank them and set each against a baseline in every [`Measure`].

mod arm;
mod comparison;
mod draft;
mod exhibits;
mod focus;
mod labels;
mod measure;
mod mistaken;
mod opened;
mod ranking;
mod reading;
mod request;
mod revisions;
pub(crate) mod sheet;
mod source;
pub(crate) mod statistics;
mod table;
pub(crate) mod text;

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;

pub(crate) use self::arm::{Arm, Run};
pub(crate) use self::comparison::{Comparison, Cost, Plotted, Values};
pub(crate) use self::exhibits::{Appendix, Exhibits};
pub(crate) use self::focus::{Focus, Set};
pub(crate) use self::measure::{Direction, Judged, Measure};
pub(crate) use self::opened::Opened;
pub(crate) use self::ranking::{Gap, Place, Ranking};
pub(crate) use self::reading::Reading;
pub(crate) use self::request::{Argument, Request};
use self::source::{Form, Sources};
pub(crate) use self::table::MeasureTable;
use super::files::Warn;
use super::study::Manifest;
use super::{Error, Puzzles};

/// All that is made of the results that a user names.
pub(crate) struct Analysis {
    /// There is at least one, and more only if some arms are not comparable.
    pub comparisons: Vec<Comparison>,
    /// Whether some rows are left out for want of results.
    pub is_incomplete: bool,
    /// What a reader must know of the results, each in whole sentences.
    pub notes: Vec<String>,
    /// The studies among the paths, by their folders.
    pub studies: Vec<(PathBuf, Manifest)>,
}

impl Analysis {
    pub(crate) fn of(
        request: &Request,
        is_for_report: bool,
        puzzles: Puzzles,
        warn: Warn,
    ) -> Result<Self, Error> {
        let Sources { rows: sources, studies, mut checkpoints } = Sources::of(request, puzzles)?;
        let (mut notes, mut comparisons) = (Vec::new(), Vec::<Comparison>::new());
        for puzzle in sources.iter().map(|own| own.puzzle).unique_by(|own| own.profile().tag) {
            let name = puzzle.profile().name;
            let is_ignored = request.focus.effort.is_some() && puzzle.profile().effort.is_none();
            let mut ignored = is_ignored.then(|| {
                format!("--evaluations does not apply to {name} results, and is ignored.")
            });
            let sources = sources.iter().filter(|own| own.puzzle.profile().name == name).collect();
            let checkpoints = &mut checkpoints;
            let reading =
                Reading { sources, checkpoints, puzzles, is_for_report, notes: &mut notes, warn };
            for mut comparison in puzzle.compare(reading)? {
                if let Some(first) = comparisons.first().filter(|first| first.puzzle.name != name) {
                    comparison.mismatch =
                        Some(format!("another game ({name}, not {})", first.puzzle.name));
                }
                comparison.warnings.extend(ignored.take());
                notes.extend(revisions::notes(&comparison.arms));
                comparisons.push(comparison);
            }
        }
        if comparisons.is_empty() {
            return Err(Error::NothingToCompare(notes));
        }
        let labels: HashSet<_> =
            comparisons.iter().flat_map(|each| &each.arms).map(|arm| &arm.label).collect();
        let is_incomplete =
            sources.iter().any(|own| own.form != Form::Start && !labels.contains(&own.label));
        Ok(Self { comparisons, is_incomplete, notes, studies })
    }

    pub(crate) fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.comparisons.iter().flat_map(|comparison| &comparison.arms)
    }
}
