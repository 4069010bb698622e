//! Descendants of the start that roam free of selection.
//!
//! A deletion cannot be undone, and the front may have made the wrong one. So the latest descendant
//! with each number of pieces lives on, out of reach of the front's children, which would crowd it.

use std::collections::BTreeMap;

use rand::RngExt;

use super::Random;
use crate::teams::{Board, Value};

const NICHES: usize = 32;

/// A board for each number of pieces, modulo [`NICHES`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Niches(pub BTreeMap<usize, Board>);

impl Niches {
    /// The start is one of the choices, and is never replaced.
    pub(crate) fn choose<'a>(&'a self, start: &'a Board, random: &mut Random) -> &'a Board {
        self.0.values().nth(random.random_range(0..=self.0.len())).unwrap_or(start)
    }

    /// A board that lacks a team is worth nothing, and does not replace one that has them all.
    pub(crate) fn admit(&mut self, child: Board) {
        let niche = child.occupied().count() % NICHES;
        let lacks_a_team = |board: &Board| board.weakest_value() == Value::default();
        if !lacks_a_team(&child) || self.0.get(&niche).is_none_or(lacks_a_team) {
            self.0.insert(niche, child);
        }
    }
}
