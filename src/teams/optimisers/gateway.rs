//! The one place where a search has boards scored: it counts them, and keeps their Pareto front.

use std::mem;

use super::annealing::{Neighbourhood, Tally};
use crate::teams::board::Front;
use crate::teams::{Board, Score};

/// An addition to the front.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Improvement {
    /// The evaluations so far, this board's included.
    pub evaluations: u64,
    /// The new point.
    pub score: Score,
    /// The name of the operator that made the board.
    pub operator: &'static str,
}

/// The boards scored so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Count {
    /// Those scored as a whole.
    pub whole: u64,
    /// Those scored from the change to another.
    pub incremental: u64,
}

impl Count {
    pub(crate) const fn total(self) -> u64 {
        self.whole.saturating_add(self.incremental)
    }
}

/// Proof that an evaluation is counted. Only the gateway can make one.
pub(crate) struct Counted(());

/// The counter and the Pareto archive of one search.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Gateway {
    front: Front<Board>,
    count: Count,
    improvements: Vec<Improvement>,
}

impl Gateway {
    /// The boards that a search is given, or has paid for before, cost nothing.
    pub(crate) fn new(boards: impl IntoIterator<Item = Board>, count: Count) -> Self {
        let mut front = Front::new();
        for board in boards {
            front.offer(board.score(), || board);
        }
        Self { front, count, improvements: Vec::new() }
    }

    pub(crate) const fn front(&self) -> &Front<Board> {
        &self.front
    }

    /// The boards of the front, by number of attacks.
    pub(crate) fn boards(&self) -> impl Iterator<Item = &Board> {
        self.front.points().iter().map(|(_, board)| board)
    }

    pub(crate) const fn count(&self) -> Count {
        self.count
    }

    /// The additions to the front since they were last taken.
    pub(crate) fn improvements(&self) -> &[Improvement] {
        &self.improvements
    }

    pub(crate) fn take_improvements(&mut self) -> Vec<Improvement> {
        mem::take(&mut self.improvements)
    }

    /// Scores a whole board, for one evaluation, and keeps it if no board of the front is better.
    pub(crate) fn score(&mut self, board: &Board, operator: &'static str) -> Score {
        self.count.whole = self.count.whole.saturating_add(1);
        let score = board.score();
        self.offer(score, operator, || board.clone());
        // An equal takes the place of its elder, so that the front drifts across plateaus.
        if let Some(elder) = self.front.get_mut(score) {
            elder.clone_from(board);
        }
        score
    }

    /// Counts the first board of a phase of annealing, which its neighbourhood scores as a whole.
    pub(crate) const fn count_start(&mut self) {
        self.count.whole = self.count.whole.saturating_add(1);
    }

    /// The tally after `change`, for one evaluation.
    #[inline]
    pub(crate) fn evaluate<N: Neighbourhood>(&mut self, around: &N, change: N::Change) -> Tally {
        self.count.incremental = self.count.incremental.saturating_add(1);
        around.evaluate(change, Counted(()))
    }

    /// Keeps a neighbourhood's current board, which has been counted, if it improves the front.
    #[inline]
    pub(crate) fn keep(&mut self, around: &impl Neighbourhood, operator: &'static str) {
        if let Some(score) = around.score() {
            self.offer(score, operator, || around.board());
        }
    }

    fn offer(&mut self, score: Score, operator: &'static str, board: impl FnOnce() -> Board) {
        if self.front.offer(score, board) {
            self.improvements.push(Improvement {
                evaluations: self.count.total(),
                score,
                operator,
            });
        }
    }
}
