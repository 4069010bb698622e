//! An evolution whose boards come from an outside solver, and which only counts and keeps them.

use super::{Evolution, Generation, Improvement};
use crate::teams::{Board, Score};

impl Evolution {
    /// It has no operators from now on.
    pub(crate) const fn leave_to_solver(&mut self) {
        self.has_operators = false;
    }

    /// `board` must be of its game.
    pub(crate) fn score_for_solver(&mut self, board: &Board) -> Score {
        self.state.gateway.score(board, "solver")
    }

    pub(crate) fn end_solvers_generation(&mut self) -> Generation {
        self.state.generation = self.state.generation.saturating_add(1);
        self.generation()
    }

    pub(crate) fn take_improvements(&mut self) -> Vec<Improvement> {
        self.state.gateway.take_improvements()
    }
}
