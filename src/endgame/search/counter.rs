//! The one place where generated positions are counted.

use crate::endgame::{Game, Move, Position, Step};

/// The next position would be one more than the budget allows.
pub(crate) struct OutOfBudget;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Counter {
    left: u32,
    budget: u32,
}

impl Counter {
    pub(crate) const fn new(budget: u32) -> Self {
        Self { left: budget, budget }
    }

    /// Must be called for each white move before anything looks at its result.
    #[inline]
    pub(super) fn charge(&mut self) -> Result<(), OutOfBudget> {
        self.left = self.left.checked_sub(1).ok_or(OutOfBudget)?;
        Ok(())
    }

    /// Tries a legal move for a client that keeps no graph, as practice does.
    #[inline]
    pub(crate) fn play(
        &mut self,
        game: &Game,
        position: Position,
        white: Move,
    ) -> Result<Step, OutOfBudget> {
        self.charge().map(|()| game.play_legal(position, white))
    }

    pub(crate) const fn generated(self) -> u32 {
        self.budget - self.left
    }

    pub(super) const fn left(self) -> u32 {
        self.left
    }
}
