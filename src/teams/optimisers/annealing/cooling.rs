//! One run of simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983), with incremental scoring.
//!
//! A run can pause after any step, so its types are stored.

use serde::{Deserialize, Serialize};

use super::exponential::EXPONENTIAL;
use super::lines::Lines;
use super::neighbourhood::{Neighbourhood, Tally};
use super::pieces::Pieces;
use super::territory::Territory;
use crate::teams::optimisers::context::Context;
use crate::teams::optimisers::scorer::Scorer;
use crate::teams::{Board, Kind};

/// Which [`Neighbourhood`] a phase searches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Space {
    Pieces,
    Territory,
    Lines,
}

impl Space {
    /// The time that a step takes, beside a step in another space.
    pub(super) const fn cost(self) -> u64 {
        match self {
            Self::Pieces | Self::Lines => 1,
            Self::Territory => 2,
        }
    }
}

/// How an annealing weighs the objectives: an ε-constraint on the attacks, with a linear penalty.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Scalarisation {
    /// The attacks that cost nothing.
    pub allowance: u16,
    /// What each further attack costs, in quarter points.
    pub penalty: u16,
    /// The lead over the weakest team, in quarter points, at which a team counts e times less.
    pub softness: u16,
}

/// One linear cooling.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Phase {
    pub space: Space,
    pub scalarisation: Scalarisation,
    /// The first and the last, in quarter points.
    pub temperatures: [f32; 2],
    pub steps: u32,
}

/// A board on its way through one phase or two.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Annealing {
    pub(super) board: Board,
    pub(super) phase: Phase,
    /// The steps taken in this phase.
    pub(super) done: u32,
    pub(super) next: Option<Phase>,
}

impl Annealing {
    pub(super) const fn new(board: Board, phase: Phase, next: Option<Phase>) -> Self {
        Self { board, phase, done: 0, next }
    }

    /// Whether its penalties are small enough for any board's attacks to be multiplied by them.
    pub(super) fn is_sound(&self) -> bool {
        const MOST: u16 = 4096;
        self.next.iter().chain([&self.phase]).all(|phase| phase.scalarisation.penalty <= MOST)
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

    /// Takes `steps` of the remaining steps, in the name of `operator`.
    pub(super) fn advance(
        &mut self,
        steps: u64,
        operator: &str,
        kinds: &[Kind],
        context: &mut Context,
    ) {
        let (board, price) = (&self.board, self.phase.scalarisation.penalty);
        match self.phase.space {
            Space::Pieces => self.anneal(Pieces::new(board, kinds), steps, operator, context),
            Space::Territory => {
                self.anneal(Territory::new(board, kinds, price), steps, operator, context);
            }
            Space::Lines => self.anneal(Lines::new(board), steps, operator, context),
        }
    }

    fn anneal<N: Neighbourhood>(
        &mut self,
        mut around: N,
        mut steps: u64,
        operator: &str,
        Context { scorer, random, .. }: &mut Context,
    ) {
        let keep = |around: &N, scorer: &mut Scorer| {
            if let Some(score) = around.score() {
                scorer.offer(score, operator, || around.board());
            }
        };
        if self.done == 0 {
            scorer.count_whole();
        }
        keep(&around, scorer);
        let fitness = Fitness::new(self.phase.scalarisation, self.board.teams().len());
        let [first, last] = self.phase.temperatures.map(f64::from);
        let cooling = (last - first) / f64::from(self.phase.steps);
        let mut temperature = first + cooling * f64::from(self.done);
        let mut current = fitness.of(&around.tally());
        let exponential = &*EXPONENTIAL;
        self.done += steps as u32;
        while steps > 0 {
            let batch = around.refresh().min(steps);
            steps -= batch;
            for _ in 0..batch {
                temperature += cooling;
                // The Metropolis criterion, as a threshold that is drawn first.
                let threshold = current - temperature * exponential.sample(random);
                let change = around.propose(random);
                let tally = around.evaluate(change, scorer.count_incremental());
                let proposed = fitness.of(&tally);
                if proposed >= threshold {
                    around.commit(change, tally);
                    current = proposed;
                    keep(&around, scorer);
                }
            }
        }
        self.board = around.board();
    }
}

/// A team this many softnesses ahead of the weakest adds nothing to the soft minimum.
const FAR_AHEAD: usize = 12;

/// The one number that an annealing climbs: a soft minimum (log-sum-exp) of the teams' values,
/// less the penalty for attacks.
///
/// The true minimum is flat almost everywhere: it ignores all teams but one. The soft one is scaled
/// so that, between equal teams, a piece adds its own value.
struct Fitness {
    scalarisation: Scalarisation,
    teams: i32,
    scale: f32,
    /// What a team counts, by its lead. The last is 0.
    weights: Vec<f32>,
}

impl Fitness {
    fn new(scalarisation: Scalarisation, teams: usize) -> Self {
        let softness = scalarisation.softness.max(1);
        // Unlike the standard library's, this function gives the same bits on every platform.
        let weight = |lead| libm::expf(-(lead as f32) / f32::from(softness));
        let weights = (0..FAR_AHEAD * usize::from(softness)).map(weight).chain([0.0]).collect();
        Self {
            scalarisation,
            teams: teams as i32,
            scale: f32::from(softness) * teams as f32,
            weights,
        }
    }

    #[inline]
    fn of(&self, tally: &Tally) -> f64 {
        let (weakest, last) = (tally.weakest(), self.weights.len() - 1);
        let weight = |quarters: &i32| self.weights[((quarters - weakest) as usize).min(last)];
        let crowd: f32 = tally.by_team().iter().map(weight).sum();
        let Scalarisation { allowance, penalty, .. } = self.scalarisation;
        let cost = (tally.attacks - i32::from(allowance)).max(0) * i32::from(penalty);
        f64::from(weakest * self.teams - cost) - f64::from(self.scale * shifted_log(crowd))
    }
}

/// ln(x / √5), within 0.0004 for x from 1 to 5, by the series of artanh.
#[inline]
fn shifted_log(x: f32) -> f32 {
    const MIDDLE: f32 = 2.236_068;
    let t = (x - MIDDLE) / (x + MIDDLE);
    t * (2.0 + t * t * (2.0 / 3.0 + t * t * 0.4))
}
