//! From a selection to its comparisons.

use std::path::PathBuf;

use itertools::Itertools;

use super::arm::Arm;
use super::comparison::Comparison;
use super::loader::{Loader, Notes};
use super::selection::Selection;
use super::source::Sources;
use crate::harness::files::Warn;
use crate::harness::study::Manifest;
use crate::harness::{Error, Puzzles, puzzle_of};

/// All that is made of the results that a user names.
pub(crate) struct Analysis {
    /// There is at least one, and more only if some arms are not comparable.
    pub comparisons: Vec<Comparison>,
    pub notes: Notes,
    /// The studies among the paths, by their folders.
    pub studies: Vec<(PathBuf, Manifest)>,
}

impl Analysis {
    pub(crate) fn of(
        selection: &Selection,
        is_for_report: bool,
        puzzles: Puzzles,
        warn: Warn,
    ) -> Result<Self, Error> {
        let Sources { rows: sources, studies } = Sources::of(selection, puzzles)?;
        let (mut notes, mut comparisons) = (Notes::default(), Vec::<Comparison>::new());
        let mut absent = Vec::new();
        for puzzle in sources.iter().map(|own| own.puzzle).unique_by(|own| own.tag) {
            let name = puzzle.name;
            if selection.focus.evaluations.is_some() && puzzle.effort.is_none() {
                notes.warn(format!("--evaluations does not apply to {name} results; use --cost."));
            }
            let loader = Loader {
                sources: sources.iter().filter(|own| own.puzzle.name == name).collect(),
                absent: &mut absent,
                notes: &mut notes,
                puzzles,
                is_for_report,
                warn,
            };
            for mut comparison in puzzle_of(puzzles, puzzle).compare(loader)? {
                if let Some(first) = comparisons.first().filter(|first| first.puzzle.name != name) {
                    let first = first.puzzle.name;
                    comparison.mismatch = Some(format!("another game ({name}, not {first})"));
                }
                comparison.absent.append(&mut absent);
                comparisons.push(comparison);
            }
        }
        let Some(last) = comparisons.last_mut() else {
            return Err(Error::NothingToCompare(notes.warnings));
        };
        last.absent.append(&mut absent);
        Ok(Self { comparisons, notes, studies })
    }

    pub(crate) fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.comparisons.iter().flat_map(|comparison| &comparison.arms)
    }
}
