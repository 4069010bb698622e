//! The one place where a search has boards scored: it counts them, and keeps their Pareto front.

use std::mem;

use serde::{Deserialize, Serialize};

use crate::teams::board::Front;
use crate::teams::{Board, Score};

/// An addition to the front.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Improvement {
    /// The evaluations so far, this board's included.
    pub evaluations: u64,
    /// The new point.
    pub score: Score,
    /// The name of the operator that made the board.
    pub operator: String,
}

/// The boards scored so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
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

/// Proof that an evaluation is counted. Only the scorer can make one.
pub(super) struct Counted(());

/// The counter and the Pareto archive of one search. Scores are not stored, so none can be wrong.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(Vec<Board>, Count)", into = "(Vec<Board>, Count)")]
pub(crate) struct Scorer {
    front: Front<Board>,
    count: Count,
    improvements: Vec<Improvement>,
}

impl Scorer {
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

    /// The evaluations that may yet be made, if there are to be `limit` in all.
    pub(super) const fn left_until(&self, limit: u64) -> u64 {
        limit.saturating_sub(self.count.total())
    }

    /// The number of additions to the front since they were last taken.
    pub(super) const fn additions(&self) -> u64 {
        self.improvements.len() as u64
    }

    pub(crate) fn take_improvements(&mut self) -> Vec<Improvement> {
        mem::take(&mut self.improvements)
    }

    /// Scores a whole board, for one evaluation, and keeps it if no board of the front is better.
    pub(crate) fn score(&mut self, board: &Board, operator: &str) -> Score {
        let score = board.score();
        self.admit(board, score, operator);
        score
    }

    /// As [`Scorer::score`] for each operator's board, and whether it improved the front. If `stop`
    /// cuts this short, none is counted or kept.
    pub(super) fn score_all(
        &mut self,
        boards: &[(&str, Board)],
        stop: &dyn Fn() -> bool,
    ) -> Option<Vec<(Score, bool)>> {
        let mut scores = Vec::with_capacity(boards.len());
        for (_, board) in boards {
            if stop() {
                return None;
            }
            scores.push((board.score(), false));
        }
        for ((operator, board), (score, is_added)) in boards.iter().zip(&mut scores) {
            *is_added = self.admit(board, *score, operator);
        }
        Some(scores)
    }

    fn admit(&mut self, board: &Board, score: Score, operator: &str) -> bool {
        self.count_whole();
        let is_better = self.offer(score, operator, || board.clone());
        // An equal takes the place of its elder, so that the front drifts across plateaus.
        if let Some(elder) = self.front.get_mut(score) {
            elder.clone_from(board);
        }
        is_better
    }

    /// Counts a board that is scored as a whole, as the first of each phase of annealing is.
    pub(super) const fn count_whole(&mut self) {
        self.count.whole = self.count.whole.saturating_add(1);
    }

    /// Counts a board that is about to be scored from the change to another.
    #[inline]
    pub(super) const fn count_incremental(&mut self) -> Counted {
        self.count.incremental = self.count.incremental.saturating_add(1);
        Counted(())
    }

    /// Keeps a board that has been counted, if it improves the front, and says whether it did.
    #[inline]
    pub(super) fn offer(
        &mut self,
        score: Score,
        operator: &str,
        board: impl FnOnce() -> Board,
    ) -> bool {
        let is_better = self.front.offer(score, board);
        if is_better {
            let evaluations = self.count.total();
            self.improvements.push(Improvement { evaluations, score, operator: operator.into() });
        }
        is_better
    }
}

impl From<(Vec<Board>, Count)> for Scorer {
    fn from((boards, count): (Vec<Board>, Count)) -> Self {
        Self::new(boards, count)
    }
}

impl From<Scorer> for (Vec<Board>, Count) {
    fn from(scorer: Scorer) -> Self {
        (scorer.boards().cloned().collect(), scorer.count)
    }
}
