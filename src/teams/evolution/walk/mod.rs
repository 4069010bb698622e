//! Local improvement by simulated annealing, with incremental scoring.

mod fitness;
mod pieces;
mod plan;
mod queens;
mod sight;
mod territory;

use rand::RngExt;
use rand_distr::Exp1;
use serde::{Deserialize, Serialize};

use self::fitness::{Aim, Fitness, Tally};
use self::pieces::Pieces;
use self::queens::Queens;
use self::territory::Territory;
use super::Random;
use crate::teams::front::Front;
use crate::teams::{Board, Kind, Score};

/// A walk copies its board to the front at most this often in a sweep, or copying would dominate.
const COPIES_PER_SWEEP: u64 = 16;

/// A board that knows what a small change would do to its score, without a look at the whole.
trait Landscape {
    type Change;

    fn tally(&self) -> Tally;
    /// A random change and the tally after it. This is one evaluation.
    fn propose(&self, random: &mut Random) -> (Self::Change, Tally);
    fn commit(&mut self, change: Self::Change, tally: Tally);
    /// The score of [`Landscape::board`], if the tally tells it.
    fn score(&self) -> Option<Score>;
    fn board(&self) -> Board;
}

/// Which [`Landscape`] a leg is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Space {
    Pieces,
    Territory,
    Queens,
}

/// One cooling.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Leg {
    space: Space,
    aim: Aim,
    /// The first and the last temperature, in quarter points.
    heat: [f32; 2],
    steps: u32,
}

/// A board on its way through one leg or two. It can pause after any step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Walk {
    board: Board,
    leg: Leg,
    /// The steps taken in this leg.
    done: u32,
    next: Option<Leg>,
}

impl Walk {
    pub(super) const fn board(&self) -> &Board {
        &self.board
    }

    /// The steps left in this leg.
    pub(super) fn remaining(&self) -> u64 {
        self.leg.steps.saturating_sub(self.done).into()
    }

    /// The walk, in its next leg if this one is over, unless it has none.
    pub(super) fn onward(self) -> Option<Self> {
        if self.remaining() > 0 {
            return Some(self);
        }
        Some(Self { board: self.board, leg: self.next?, done: 0, next: None })
    }

    /// Takes `steps` of the remaining steps, and counts the boards that it adds to the front.
    pub(super) fn advance(
        &mut self,
        steps: u64,
        kinds: &[Kind],
        front: &mut Front<Board>,
        random: &mut Random,
    ) -> u64 {
        match self.leg.space {
            Space::Pieces => self.anneal(Pieces::new(&self.board, kinds), steps, front, random),
            Space::Queens => self.anneal(Queens::new(&self.board), steps, front, random),
            Space::Territory => {
                let territory = Territory::new(&self.board, kinds, self.leg.aim.penalty);
                self.anneal(territory, steps, front, random)
            }
        }
    }

    fn anneal(
        &mut self,
        mut landscape: impl Landscape,
        steps: u64,
        front: &mut Front<Board>,
        random: &mut Random,
    ) -> u64 {
        let fitness = Fitness::new(self.leg.aim, self.board.teams().len());
        let [first, last] = self.leg.heat.map(f64::from);
        let cooling = (last - first) / f64::from(self.leg.steps);
        let pause = self.board.cells.len() as u64 / COPIES_PER_SWEEP;
        let mut current = fitness.of(&landscape.tally());
        let (mut improvements, mut next_copy) = (0, 0);
        for step in 0..steps {
            let temperature = first + cooling * f64::from(self.done);
            self.done += 1;
            let (change, tally) = landscape.propose(random);
            let proposed = fitness.of(&tally);
            if proposed >= current
                || current - proposed < temperature * random.sample::<f64, _>(Exp1)
            {
                landscape.commit(change, tally);
                current = proposed;
                if step >= next_copy && offer(&landscape, front) {
                    improvements += 1;
                    next_copy = step + pause;
                }
            }
        }
        self.board = landscape.board();
        improvements + u64::from(offer(&landscape, front))
    }
}

fn offer(landscape: &impl Landscape, front: &mut Front<Board>) -> bool {
    landscape.score().is_some_and(|score| front.offer(score, || landscape.board()))
}

#[cfg(test)]
mod tests;
