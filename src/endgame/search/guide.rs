//! What heuristic, model and table together say about a position.

use crate::endgame::experience::{Entry, Model, Table};
use crate::endgame::{Heuristic, Position};

/// A remembered mate is worth following unless the estimate promises this much better.
const DOUBT: f32 = 0.3;

/// A guess of the moves to mate, and what is certain about them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Appraisal {
    pub estimate: f32,
    /// The remembered mate, or [`Entry::NO_MATE`].
    pub at_most: u16,
    pub at_least: u8,
}

impl Appraisal {
    /// The remembered mate, if there is no reason to look for a shorter one.
    #[inline]
    pub(crate) fn trusted_mate(self) -> Option<u16> {
        let trusted =
            self.at_most != Entry::NO_MATE && f32::from(self.at_most) < self.estimate + DOUBT;
        trusted.then_some(self.at_most)
    }
}

/// The knowledge that orders one search.
pub(crate) struct Guide<'a, H> {
    pub heuristic: &'a H,
    pub model: Option<&'a Model>,
    pub table: Option<&'a Table>,
}

impl<H: Heuristic> Guide<'_, H> {
    #[inline]
    pub(super) fn appraise(&self, position: Position) -> Appraisal {
        let Some(entry) = self.table.and_then(|table| table.get(position.key())) else {
            return Appraisal {
                estimate: self.guess(position),
                at_most: Entry::NO_MATE,
                at_least: 1,
            };
        };
        let estimate = if entry.is_settled() {
            f32::from(entry.mate_in)
        } else {
            // A mate met in passing may be far from the shortest, so it only caps the guess.
            self.guess(position).max(f32::from(entry.at_least)).min(f32::from(entry.mate_in))
        };
        Appraisal { estimate, at_most: entry.mate_in, at_least: entry.at_least }
    }

    #[inline]
    fn guess(&self, position: Position) -> f32 {
        let correction = self.model.map_or(0.0, |model| model.correction(position));
        (self.heuristic.estimate(position) + correction).max(1.0)
    }
}
