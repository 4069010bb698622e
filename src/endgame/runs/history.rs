//! Where a training stands, and what its epochs have shown so far.

use std::collections::{BTreeMap, BTreeSet};

use super::rows::{EpochSummary, Set};
use crate::endgame::rules::Key;
use crate::endgame::{Position, Size};

#[derive(Debug, Clone)]
pub(super) struct History {
    /// The rows of `epochs.csv` so far.
    pub curve: Vec<EpochSummary>,
    /// The row in the making. It is measured once the agent has learnt its epoch.
    pub current: EpochSummary,
    pub epochs_learnt: u32,
    /// The share of the next epoch's learning that is done.
    pub share: f64,
    /// Each test start that an older release let training explore, with the first epoch that knew it.
    pub seen: BTreeMap<Key, u32>,
    /// The boards that the runs which it descends from have learnt on.
    pub inherited_boards: BTreeSet<Size>,
}

impl History {
    pub(super) fn new() -> Self {
        let current = EpochSummary::begin(0, Set::Train);
        Self {
            curve: Vec::new(),
            current,
            epochs_learnt: 0,
            share: 0.0,
            seen: BTreeMap::new(),
            inherited_boards: BTreeSet::new(),
        }
    }

    pub(super) const fn is_learning(&self) -> bool {
        self.epochs_learnt < self.current.epoch
    }

    pub(super) fn note_seen(&mut self, epoch: u32, starts: impl IntoIterator<Item = Position>) {
        for start in starts {
            self.seen.entry(start.key()).or_insert(epoch);
        }
    }

    pub(super) fn has_seen(&self, start: Position, epoch: u32) -> bool {
        self.seen.get(&start.key()).is_some_and(|&first| first <= epoch)
    }

    /// Ends the row in the making, and begins the next.
    pub(super) fn finish_row(&mut self, table_size: u64, has_test: bool) -> EpochSummary {
        let row = EpochSummary { table_size, ..self.current };
        self.current = match row.set {
            Set::Train if has_test => EpochSummary::begin(row.epoch, Set::Test),
            _ => EpochSummary::begin(row.epoch.saturating_add(1), Set::Train),
        };
        self.curve.push(row);
        row
    }

    /// The positions that learning has generated.
    pub(super) fn cost(&self) -> u64 {
        let rows = self.curve.iter().chain([&self.current]);
        rows.map(|row| row.learning_generated).fold(0, u64::saturating_add)
    }

    /// Whether the last epoch found nothing to pay for.
    pub(super) fn is_spent(&self) -> bool {
        let last = self.curve.iter().rfind(|row| row.set == Set::Train);
        self.is_learning()
            && self.share == 0.0
            && last.is_some_and(|row| row.epoch > 0 && row.learning_generated == 0)
    }
}
