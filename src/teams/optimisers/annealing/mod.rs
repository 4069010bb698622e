//! Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983), with incremental scoring.

mod candidates;
mod exposure;
mod fitness;
mod lines;
mod nearest;
mod occupant;
mod pieces;
mod planner;
mod territory;
mod view;

use rand::RngExt;
use rand_distr::Exp1;

use self::fitness::Fitness;
pub(crate) use self::fitness::{Scalarisation, Tally};
use self::lines::Lines;
use self::pieces::Pieces;
pub(crate) use self::planner::Planner;
use self::territory::Territory;
use super::Random;
use super::gateway::{Counted, Gateway};
use crate::teams::{Board, Kind, Score};

/// A board that knows what a small change would do to its score, without a look at the whole.
pub(crate) trait Neighbourhood {
    type Change: Copy;

    fn tally(&self) -> Tally;
    /// Prepares to propose changes, and says for how many steps that holds.
    fn refresh(&mut self) -> u64 {
        u64::MAX
    }
    fn propose(&self, random: &mut Random) -> Self::Change;
    /// The tally after `change`.
    fn evaluate(&self, change: Self::Change, _: Counted) -> Tally;
    fn commit(&mut self, change: Self::Change, tally: Tally);
    /// The score of [`Neighbourhood::board`], if the tally tells it.
    fn score(&self) -> Option<Score>;
    fn board(&self) -> Board;
}

/// Which [`Neighbourhood`] a phase searches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    Pieces,
    Territory,
    Lines,
}

impl Space {
    /// The time that a step takes, beside a step in another space.
    pub(crate) const fn cost(self) -> u64 {
        match self {
            Self::Pieces | Self::Lines => 1,
            Self::Territory => 2,
        }
    }
}

/// One linear cooling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Phase {
    pub space: Space,
    pub scalarisation: Scalarisation,
    /// The first and the last, in quarter points.
    pub temperatures: [f32; 2],
    pub steps: u32,
}

/// A board on its way through one phase or two. It can pause after any step.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Annealing {
    pub board: Board,
    pub phase: Phase,
    /// The steps taken in this phase.
    pub done: u32,
    pub next: Option<Phase>,
}

/// What the steps of an annealing work with.
pub(crate) struct Context<'a> {
    pub kinds: &'a [Kind],
    pub operator: &'static str,
    pub gateway: &'a mut Gateway,
    pub random: &'a mut Random,
}

impl Annealing {
    pub(crate) const fn new(board: Board, phase: Phase, next: Option<Phase>) -> Self {
        Self { board, phase, done: 0, next }
    }

    /// The steps left in this phase.
    pub(crate) fn remaining(&self) -> u64 {
        self.phase.steps.saturating_sub(self.done).into()
    }

    /// The annealing, in its next phase if this one is over, unless it has none.
    pub(crate) fn onward(self) -> Option<Self> {
        if self.remaining() > 0 {
            return Some(self);
        }
        Some(Self::new(self.board, self.next?, None))
    }

    /// Takes `steps` of the remaining steps.
    pub(crate) fn advance(&mut self, steps: u64, context: Context) {
        let (board, price) = (&self.board, self.phase.scalarisation.penalty);
        match self.phase.space {
            Space::Pieces => self.anneal(Pieces::new(board, context.kinds), steps, context),
            Space::Territory => {
                self.anneal(Territory::new(board, context.kinds, price), steps, context);
            }
            Space::Lines => self.anneal(Lines::new(board), steps, context),
        }
    }

    fn anneal(&mut self, mut around: impl Neighbourhood, mut steps: u64, context: Context) {
        let Context { operator, gateway, random, .. } = context;
        if self.done == 0 {
            gateway.count_start();
        }
        gateway.keep(&around, operator);
        let fitness = Fitness::new(self.phase.scalarisation, self.board.teams().len());
        let [first, last] = self.phase.temperatures.map(f64::from);
        let cooling = (last - first) / f64::from(self.phase.steps);
        let mut temperature = first + cooling * f64::from(self.done);
        let mut current = fitness.of(&around.tally());
        self.done += steps as u32;
        while steps > 0 {
            let batch = around.refresh().min(steps);
            steps -= batch;
            for _ in 0..batch {
                temperature += cooling;
                // The Metropolis criterion, as a threshold that is drawn first.
                let threshold = current - temperature * random.sample::<f64, _>(Exp1);
                let change = around.propose(random);
                let tally = gateway.evaluate(&around, change);
                let proposed = fitness.of(&tally);
                if proposed >= threshold {
                    around.commit(change, tally);
                    current = proposed;
                    gateway.keep(&around, operator);
                }
            }
        }
        self.board = around.board();
    }
}

#[cfg(test)]
mod tests;
