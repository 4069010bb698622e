//! The one number that an annealing climbs.

use super::occupant::NOBODY;
use crate::teams::{Board, Score, Value};

const MOST_TEAMS: usize = *Board::TEAMS.end();
/// A team this many softnesses ahead of the weakest adds nothing to the soft minimum.
const FAR_AHEAD: usize = 12;

/// What an annealing keeps up to date about its board.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tally {
    /// By team, with a spare place for [`NOBODY`].
    quarters: [i32; NOBODY as usize + 1],
    pub attacks: i32,
}

impl Tally {
    /// Teams that do not play are far ahead, so that the inner loops need not know their number.
    pub(super) fn new(teams: usize) -> Self {
        let mut quarters = [i32::MAX / 2; _];
        quarters[..teams].fill(0);
        Self { quarters, attacks: 0 }
    }

    #[inline]
    pub(super) const fn add(&mut self, team: u8, quarters: i32) {
        // The mask changes nothing, and spares the inner loops a bounds check.
        let sum = &mut self.quarters[(team & NOBODY) as usize];
        *sum = sum.wrapping_add(quarters);
    }

    #[inline]
    pub(super) fn score(&self) -> Score {
        Score {
            attacks: self.attacks as usize,
            weakest: Value::from_quarters(self.weakest() as u32),
        }
    }

    #[inline]
    fn weakest(&self) -> i32 {
        self.quarters[..MOST_TEAMS].iter().copied().fold(i32::MAX, i32::min)
    }
}

/// How an annealing weighs the objectives: an ε-constraint on the attacks, with a linear penalty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scalarisation {
    /// The attacks that cost nothing.
    pub allowance: u16,
    /// What each further attack costs, in quarter points.
    pub penalty: u16,
    /// The lead over the weakest team, in quarter points, at which a team counts e times less.
    pub softness: u16,
}

/// A soft minimum (log-sum-exp) of the teams' values, less the penalty for attacks.
///
/// The true minimum is flat almost everywhere: it ignores all teams but one. The soft one is scaled
/// so that, between equal teams, a piece adds its own value.
pub(super) struct Fitness {
    scalarisation: Scalarisation,
    teams: i32,
    scale: f32,
    /// What a team counts, by its lead. The last is 0.
    weights: Vec<f32>,
}

impl Fitness {
    pub(super) fn new(scalarisation: Scalarisation, teams: usize) -> Self {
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
    pub(super) fn of(&self, tally: &Tally) -> f64 {
        let (weakest, last) = (tally.weakest(), self.weights.len() - 1);
        let weight = |quarters: &i32| self.weights[((quarters - weakest) as usize).min(last)];
        let crowd: f32 = tally.quarters[..MOST_TEAMS].iter().map(weight).sum();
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
