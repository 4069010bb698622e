//! What heuristic, model and table together say about a position.

use crate::endgame::experience::{Entry, Model, Table};
use crate::endgame::heuristics::Batch;
use crate::endgame::network::Network;
use crate::endgame::rules::{Key, MOST_MOVES};
use crate::endgame::{Heuristic, Position, Size};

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
    /// Only the policy strategy consults it, and it has no part in [`Self::evaluate`].
    pub network: Option<&'a Network>,
    pub table: Option<&'a Table>,
}

impl<'a> Evaluator<'a> {
    /// Without a trained network, the policy strategy goes by one of random weights.
    pub(super) fn network(&self) -> &'a Network {
        self.network.unwrap_or_else(|| Network::untrained())
    }

    /// Adds to `items` what `item` makes of each key and its value. It works in passes, each of
    /// which is a tight loop.
    #[inline]
    pub(super) fn evaluate<T>(
        &self,
        size: Size,
        keys: &[Key],
        items: &mut Vec<T>,
        item: impl Fn(Key, NodeValue) -> T + Copy,
    ) {
        let guesses = &mut [0.0; MOST_MOVES];
        let position = |key| Position::trusted(size, key);
        self.heuristic.estimate_batch(Batch { size, keys }, guesses);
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
