//! The one number that an annealing climbs.

use crate::teams::{Score, Value};

/// The teams are numbered from 0. An empty square has this number, and a tally a spare place for it.
pub(super) const NOBODY: u8 = 7;

/// A team this many softnesses ahead of the weakest adds nothing to the soft minimum.
const FAR_AHEAD: usize = 12;

#[expect(clippy::needless_bitwise_bool, reason = "branches on this are unpredictable, and slow")]
pub(super) const fn are_enemies(a: u8, b: u8) -> bool {
    (a != b) & (a != NOBODY) & (b != NOBODY)
}

/// What an annealing keeps up to date about its board.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    quarters: [i32; NOBODY as usize + 1],
    pub attacks: i32,
}

impl Tally {
    pub(super) const fn add(&mut self, team: u8, quarters: i32) {
        // The mask changes nothing, and spares the inner loops a bounds check.
        self.quarters[(team & NOBODY) as usize] += quarters;
    }

    pub(super) fn score(&self, teams: usize) -> Score {
        Score {
            attacks: self.attacks as usize,
            weakest: Value::from_quarters(self.weakest(teams) as u32),
        }
    }

    fn weakest(&self, teams: usize) -> i32 {
        self.quarters[..teams].iter().copied().fold(i32::MAX, i32::min)
    }
}

/// How an annealing weighs the objectives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scalarisation {
    /// The attacks that cost nothing.
    pub allowance: u16,
    /// What each further attack costs, in quarter points.
    pub penalty: u16,
    /// The lead over the weakest team, in quarter points, at which a team counts e times less.
    pub softness: u16,
}

/// A soft minimum of the teams' values, less the penalty for attacks.
///
/// The true minimum is flat almost everywhere: it ignores all teams but one. The soft one is scaled
/// so that, between equal teams, a piece adds its own value.
pub(super) struct Fitness {
    scalarisation: Scalarisation,
    teams: usize,
    softness: f32,
    /// What a team counts, by its lead.
    weights: Vec<f32>,
}

impl Fitness {
    pub(super) fn new(scalarisation: Scalarisation, teams: usize) -> Self {
        let softness = scalarisation.softness.max(1);
        // Unlike the standard library's, these functions give the same bits on every platform.
        let weight = |lead| libm::expf(-(lead as f32) / f32::from(softness));
        let weights = (0..FAR_AHEAD * usize::from(softness)).map(weight).collect();
        Self { scalarisation, teams, softness: softness.into(), weights }
    }

    pub(super) fn of(&self, tally: &Tally) -> f64 {
        let weakest = tally.weakest(self.teams);
        let weight =
            |quarters: &i32| self.weights.get((quarters - weakest) as usize).unwrap_or(&0.0);
        let crowd: f32 = tally.quarters[..self.teams].iter().map(weight).sum();
        let minimum = f64::from(weakest) - f64::from(self.softness * libm::logf(crowd));
        let excess = (tally.attacks - i32::from(self.scalarisation.allowance)).max(0);
        minimum * self.teams as f64 - f64::from(excess) * f64::from(self.scalarisation.penalty)
    }
}
