//! Comparing runs, studies and CSVs.
//!
//! Each path gives one or more [`Arm`]s, which users see as rows. Their puzzle sorts them into
//! [`Comparison`]s, in which every [`Measure`] sets each of them against the first.

mod arm;
mod comparison;
mod exhibits;
mod focus;
mod measure;
pub(crate) mod sheet;
pub(crate) mod source;
pub(crate) mod statistics;
pub(crate) mod text;

use std::path::PathBuf;

pub(crate) use arm::{Arm, Run};
pub(crate) use comparison::{Comparison, Cost, MeasureTable};
pub(crate) use exhibits::{Appendix, Exhibits};
pub(crate) use focus::{Focus, Set};
use itertools::Itertools;
pub(crate) use measure::{Direction, Judged, Measure};

use self::source::{Source, sources};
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

/// What a puzzle is given to compare.
pub(crate) struct Reading<'a> {
    pub sources: Vec<(Source, Focus)>,
    /// Whether pictures will be asked for.
    pub is_for_report: bool,
    pub notes: &'a mut Vec<String>,
    pub warn: Warn<'a>,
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
        let (sources, studies) = sources(paths, puzzles)?;
        let sources = match &sources[..] {
            [alone] => with_its_start(alone, focus)?,
            _ => sources.into_iter().map(|source| (source, focus)).collect(),
        };
        let (mut notes, mut comparisons) = (Vec::new(), Vec::<Comparison>::new());
        for puzzle in sources.iter().map(|own| own.0.puzzle).unique_by(|it| it.profile().tag) {
            let name = puzzle.profile().name;
            let own = sources.iter().filter(|own| own.0.puzzle.profile().name == name);
            let sources = own.cloned().collect();
            let reading = Reading { sources, is_for_report, notes: &mut notes, warn };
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
        Ok(Self { comparisons, expected: sources.len(), notes, studies })
    }

    pub(crate) fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.comparisons.iter().flat_map(|comparison| &comparison.arms)
    }
}

fn with_its_start(source: &Source, focus: Focus) -> Result<Vec<(Source, Focus)>, Error> {
    let mut sources = vec![(source.clone(), focus)];
    if source.last_round()? > Some(0) && focus.round != Some(0) {
        let mut start = source.clone();
        "the start".clone_into(&mut start.label);
        sources.insert(0, (start, Focus { round: Some(0), ..focus }));
    }
    Ok(sources)
}
