//! The boards that live on, and the choice of parents among them.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::Random;
use crate::teams::front::Front;
use crate::teams::{Board, Value};

const NICHES: usize = 32;

/// Where a child's parent comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lineage {
    Front,
    Brood,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Population {
    pub front: Front<Board>,
    /// Descendants of the start that roam free of selection, since a deletion cannot be undone and
    /// the front may have made the wrong one. It holds the latest board with each number of pieces,
    /// modulo [`NICHES`], and is closed to the front's children, which would crowd it.
    brood: BTreeMap<usize, Board>,
}

impl Population {
    pub(super) fn new(start: &Board, mut front: Front<Board>) -> Self {
        front.offer(start.score(), || start.clone());
        Self { front, brood: BTreeMap::new() }
    }

    pub(super) fn boards(&self) -> impl Iterator<Item = &Board> {
        self.front.points().iter().map(|(_, board)| board).chain(self.brood.values())
    }

    /// The start counts as one of the brood, and is never replaced.
    pub(super) fn parent<'a>(
        &'a self,
        lineage: Lineage,
        start: &'a Board,
        random: &mut Random,
    ) -> &'a Board {
        let parent = match lineage {
            Lineage::Front => self.front.points().choose(random).map(|(_, board)| board),
            Lineage::Brood => self.brood.values().nth(random.random_range(0..=self.brood.len())),
        };
        parent.unwrap_or(start)
    }

    /// Scores a child and takes it in. Says whether it improved the front.
    pub(super) fn admit(&mut self, child: Board, lineage: Lineage) -> bool {
        let score = child.score();
        let improved = self.front.offer(score, || child.clone());
        // An equal takes the place of its elder, so that the front drifts across plateaus.
        if !improved && let Some(elder) = self.front.get_mut(score) {
            elder.clone_from(&child);
        }
        if lineage == Lineage::Brood {
            self.rear(child);
        }
        improved
    }

    /// A board that lacks a team is worth nothing, and does not replace one that has them all.
    fn rear(&mut self, child: Board) {
        let niche = child.occupied().count() % NICHES;
        let lacks_a_team = |board: &Board| board.weakest_value() == Value::default();
        if !lacks_a_team(&child) || self.brood.get(&niche).is_none_or(lacks_a_team) {
            self.brood.insert(niche, child);
        }
    }
}
