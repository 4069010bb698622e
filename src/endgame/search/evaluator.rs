//! What heuristic, model and table together say about a position.

use super::heuristics::{Heuristic, Positions};
use super::model::Model;
use super::table::{Entry, Table};
use crate::endgame::rules::{Key, MOST_MOVES, Position, Size};

/// A remembered mate is worth following unless the estimate promises this much better.
const DOUBT: f32 = 0.3;

/// A guess of the moves to mate, and what is certain about them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct NodeValue {
    pub estimate: f32,
    /// The remembered mate, or [`Entry::NO_MATE`].
    pub at_most: u16,
    pub at_least: u8,
}

impl NodeValue {
    #[inline]
    fn unknown(guess: f32) -> Self {
        Self {
            estimate: if guess > 1.0 { guess } else { 1.0 },
            at_most: Entry::NO_MATE,
            at_least: 1,
        }
    }

    #[inline]
    fn known(guess: f32, entry: Entry) -> Self {
        let (least, most) = (f32::from(entry.at_least), f32::from(entry.mate_in));
        // A mate met in passing may be far from the shortest, so it only caps the guess.
        let estimate = if entry.is_settled() { most } else { guess.max(least).min(most) };
        Self { estimate, at_most: entry.mate_in, at_least: entry.at_least }
    }

    /// The remembered mate, if there is no reason to look for a shorter one.
    #[inline]
    pub(crate) fn trusted_mate(self) -> Option<u16> {
        let trusted =
            self.at_most != Entry::NO_MATE && f32::from(self.at_most) < self.estimate + DOUBT;
        trusted.then_some(self.at_most)
    }
}

/// The knowledge that orders one search.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    pub heuristic: &'a dyn Heuristic,
    pub model: Option<&'a Model>,
    pub table: Option<&'a Table>,
}

impl<'a> Evaluator<'a> {
    /// The heuristic alone.
    pub(crate) const fn plain(heuristic: &'a dyn Heuristic) -> Self {
        Self { heuristic, model: None, table: None }
    }

    /// Adds to `items` what `item` makes of each key and its value. It works in passes, each of
    /// which is a tight loop.
    #[inline]
    pub(super) fn value_all<T>(
        &self,
        size: Size,
        keys: &[Key],
        items: &mut Vec<T>,
        item: impl Fn(Key, NodeValue) -> T + Copy,
    ) {
        let guesses = &mut [0.0; MOST_MOVES];
        let position = |key| Position::trusted(size, key);
        self.heuristic.estimate_batch(Positions { size, keys }, guesses);
        if let Some(model) = self.model {
            for (guess, &key) in guesses.iter_mut().zip(keys) {
                *guess += model.correction(position(key));
            }
        }
        let guessed = keys.iter().copied().zip(guesses.iter().copied());
        let Some(table) = self.table else {
            return items
                .extend(guessed.map(move |(key, guess)| item(key, NodeValue::unknown(guess))));
        };
        items.extend(guessed.map(move |(key, guess)| match table.get(key) {
            Some(entry) => item(key, NodeValue::known(guess, entry)),
            None => item(key, NodeValue::unknown(guess)),
        }));
    }
}

impl Evaluator<'_> {
    /// What a search would estimate for each of any number of positions.
    pub(crate) fn estimates(&self, size: Size, keys: &[Key]) -> Vec<f32> {
        let mut estimates = Vec::with_capacity(keys.len());
        for keys in keys.chunks(MOST_MOVES) {
            self.value_all(size, keys, &mut estimates, |_, value| value.estimate);
        }
        estimates
    }

    /// What the heuristic alone says of them.
    pub(crate) fn guesses(&self, size: Size, keys: &[Key]) -> Vec<f32> {
        let mut guesses = vec![0.0; keys.len()];
        self.heuristic.estimate_batch(Positions { size, keys }, &mut guesses);
        guesses
    }
}

/// What each part thinks of one position, in white moves to mate.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Evaluation {
    pub heuristic: f32,
    /// The network's value, or the corrected heuristic.
    pub model: Option<f32>,
    /// The table's mate, and its lower bound.
    pub remembered: Option<u16>,
    pub at_least: Option<u8>,
    /// What the strategy goes by.
    pub estimate: f32,
}

impl Evaluator<'_> {
    /// For people to look at. No search uses this.
    pub(crate) fn evaluation(&self, position: Position) -> Evaluation {
        let heuristic = self.heuristic.estimate(position);
        let model = self.model.map(|model| heuristic + model.correction(position));
        let entry = self.table.and_then(|table| table.get(position.key()));
        let guess = model.unwrap_or(heuristic);
        Evaluation {
            heuristic,
            model,
            remembered: entry.filter(|entry| entry.has_mate()).map(|entry| entry.mate_in),
            at_least: entry.map(|entry| entry.at_least),
            estimate: entry
                .map_or(NodeValue::unknown(guess), |it| NodeValue::known(guess, it))
                .estimate,
        }
    }
}
