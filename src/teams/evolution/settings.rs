//! What an evolution may do.

use std::collections::BTreeSet;

use strum::VariantArray;

use super::Operator;
use crate::teams::{Board, Error, Kind};

/// All that decides the course of an [`Evolution`](super::Evolution).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The first board, which may be empty. It sets the size and the number of teams.
    pub start: Board,
    /// The kinds of piece that a board may hold.
    pub pieces: BTreeSet<Kind>,
    /// The operators that make new boards.
    pub operators: BTreeSet<Operator>,
    /// The seed of all random choices.
    pub seed: u64,
}

impl Settings {
    /// Every kind of piece, the [default operators](Operator::DEFAULT), and seed 0.
    #[must_use]
    pub fn new(start: Board) -> Self {
        Self {
            start,
            pieces: Kind::VARIANTS.iter().copied().collect(),
            operators: Operator::DEFAULT.into(),
            seed: 0,
        }
    }

    /// The attack count of the hypervolume's reference point, whose value is 0.
    ///
    /// It is `3 × size × (teams − 1)`, about the attacks on a board full of queens with a band of
    /// rows for each team. So it depends on the game alone, and lies beyond any good front.
    #[must_use]
    pub fn reference_attacks(&self) -> usize {
        3 * self.start.size() * (self.start.teams().len() - 1)
    }

    /// Checks that an evolution which holds `boards` besides its start can go on.
    pub(super) fn check<'a>(
        &'a self,
        boards: impl Iterator<Item = &'a Board>,
    ) -> Result<(), Error> {
        if self.pieces.is_empty() || self.operators.is_empty() {
            return Err(Error::NothingAllowed);
        }
        let mut has_pieces =
            self.operators.iter().any(|operator| operator.definition().places_pieces);
        for board in boards.chain([&self.start]) {
            if !board.is_same_game(&self.start) {
                return Err(Error::OtherGame { size: board.size(), teams: board.teams().len() });
            }
            let mut kinds = board.cells.iter().flatten().map(|piece| piece.kind);
            if let Some(kind) = kinds.find(|kind| !self.pieces.contains(kind)) {
                return Err(Error::KindNotAllowed(kind));
            }
            has_pieces |= !board.is_empty();
        }
        if has_pieces { Ok(()) } else { Err(Error::NothingPlaces) }
    }

    /// The kinds allowed, from the cheapest to the dearest.
    pub(super) fn kinds(&self) -> Vec<Kind> {
        self.pieces.iter().copied().collect()
    }
}
