//! Local improvement by simulated annealing, with incremental scoring.

mod fitness;
mod nearest;
mod pieces;
mod planner;
mod queens;
mod territory;

use rand::RngExt;
use rand_distr::Exp1;

use self::fitness::Fitness;
pub(super) use self::fitness::{Scalarisation, Tally};
use self::pieces::Pieces;
pub(super) use self::planner::Planner;
use self::queens::Queens;
use self::territory::Territory;
use super::Random;
use super::gateway::{Counted, Gateway};
use crate::teams::{Board, Kind, Score};

/// An annealing copies its board to the front at most this often in a sweep, or copying would dominate.
const COPIES_PER_SWEEP: u64 = 16;

/// A board that knows what a small change would do to its score, without a look at the whole.
pub(super) trait Neighbourhood {
    type Change;
    /// A change, with what its evaluation found out that committing it needs.
    type Effect;

    fn tally(&self) -> Tally;
    fn propose(&self, random: &mut Random) -> Self::Change;
    /// The tally after `change`.
    fn evaluate(&self, change: Self::Change, _: Counted) -> (Self::Effect, Tally);
    fn commit(&mut self, effect: Self::Effect, tally: Tally);
    /// The score of [`Neighbourhood::board`], if the tally tells it.
    fn score(&self) -> Option<Score>;
    fn board(&self) -> Board;
}

/// Which [`Neighbourhood`] a phase is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    Pieces,
    Territory,
    Queens,
}

/// One cooling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Phase {
    pub space: Space,
    pub scalarisation: Scalarisation,
    /// The first and the last temperature, in quarter points.
    pub temperatures: [f32; 2],
    pub steps: u32,
}

/// A board on its way through one phase or two. It can pause after any step.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Annealing {
    pub board: Board,
    pub phase: Phase,
    /// The steps taken in this phase.
    pub done: u32,
    pub next: Option<Phase>,
}

impl Annealing {
    pub(super) const fn new(board: Board, phase: Phase, next: Option<Phase>) -> Self {
        Self { board, phase, done: 0, next }
    }

    /// The steps left in this phase.
    pub(super) fn remaining(&self) -> u64 {
        self.phase.steps.saturating_sub(self.done).into()
    }

    /// The annealing, in its next phase if this one is over, unless it has none.
    pub(super) fn onward(self) -> Option<Self> {
        if self.remaining() > 0 {
            return Some(self);
        }
        Some(Self::new(self.board, self.next?, None))
    }

    /// Takes `steps` of the remaining steps in the name of `operator`.
    pub(super) fn advance(
        &mut self,
        steps: u64,
        kinds: &[Kind],
        gateway: &mut Gateway,
        operator: &'static str,
        random: &mut Random,
    ) {
        match self.phase.space {
            Space::Pieces => {
                self.anneal(Pieces::new(&self.board, kinds), steps, gateway, operator, random);
            }
            Space::Queens => {
                self.anneal(Queens::new(&self.board), steps, gateway, operator, random);
            }
            Space::Territory => {
                let territory =
                    Territory::new(&self.board, kinds, self.phase.scalarisation.penalty);
                self.anneal(territory, steps, gateway, operator, random);
            }
        }
    }

    fn anneal(
        &mut self,
        mut neighbourhood: impl Neighbourhood,
        steps: u64,
        gateway: &mut Gateway,
        operator: &'static str,
        random: &mut Random,
    ) {
        let fitness = Fitness::new(self.phase.scalarisation, self.board.teams().len());
        let [first, last] = self.phase.temperatures.map(f64::from);
        let cooling = (last - first) / f64::from(self.phase.steps);
        let pause = self.board.cells.len() as u64 / COPIES_PER_SWEEP;
        let mut current = fitness.of(&neighbourhood.tally());
        let mut next_copy = 0;
        for step in 0..steps {
            let temperature = first + cooling * f64::from(self.done);
            self.done += 1;
            let (effect, tally) = gateway.evaluate(&neighbourhood, neighbourhood.propose(random));
            let proposed = fitness.of(&tally);
            if proposed >= current
                || current - proposed < temperature * random.sample::<f64, _>(Exp1)
            {
                neighbourhood.commit(effect, tally);
                current = proposed;
                if step >= next_copy && gateway.keep(&neighbourhood, operator) {
                    next_copy = step + pause;
                }
            }
        }
        self.board = neighbourhood.board();
        gateway.keep(&neighbourhood, operator);
    }
}

#[cfg(test)]
mod tests;
