//! The operators, and the experience by which they share the effort.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// A way to make new boards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    VariantArray
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Operator {
    /// The homework's horizontal or vertical crossover of one board.
    Crossover,
    /// The homework's deletion of one piece.
    Delete,
    /// One side of a cut from one parent, and the other side from another.
    Recombine,
    /// A new piece on any square.
    Place,
    /// A piece goes to an empty square.
    Move,
    /// A piece changes its team.
    Recolour,
    /// Simulated annealing towards the strongest board with a given number of attacks.
    Anneal,
    /// Simulated annealing towards the strongest board with no attack.
    Pacify,
}

impl Operator {
    /// Whether it anneals, where the others make a child in one move.
    pub(super) const fn walks(self) -> bool {
        matches!(self, Self::Anneal | Self::Pacify)
    }

    pub(super) const fn places_pieces(self) -> bool {
        matches!(self, Self::Place | Self::Anneal | Self::Pacify)
    }

    /// The operator's claim on effort when nothing is known. Peaceful records are rare and late, so
    /// experience alone would starve their search.
    const fn prior(self) -> u64 {
        match self {
            Self::Pacify => 60,
            Self::Anneal => 28,
            _ => 2,
        }
    }
}

/// What an operator has cost and achieved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OperatorRecord {
    /// The children that it made, or the annealing walks that it began.
    pub uses: u64,
    /// The boards that it scored.
    pub evaluations: u64,
    /// The boards that it added to the front.
    pub improvements: u64,
}

impl OperatorRecord {
    fn add(&mut self, more: Self) {
        self.uses = self.uses.saturating_add(more.uses);
        self.evaluations = self.evaluations.saturating_add(more.evaluations);
        self.improvements = self.improvements.saturating_add(more.improvements);
    }
}

/// The part of the effort that goes by merit; the rest goes by the priors.
const EARNED: f64 = 1.0 / 3.0;
/// Merit fades by one part in this many each generation.
const MEMORY: u32 = 8;
/// Merit is counted in improvements per this much effort.
const MERIT_SCALE: u64 = 1_000_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    record: OperatorRecord,
    merit: u32,
}

/// The record and the recent merit of every operator.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Experience(BTreeMap<Operator, Entry>);

impl Experience {
    /// The merits without the records, which belong to the run that earned them.
    pub(super) fn bequeathed(&self) -> Self {
        let merit = |(&operator, entry): (_, &Entry)| {
            (operator, Entry { merit: entry.merit, ..Entry::default() })
        };
        Self(self.0.iter().map(merit).collect())
    }

    pub(super) fn record(&self, operator: Operator) -> OperatorRecord {
        self.entry(operator).record
    }

    /// Notes what `operator` achieved in one generation, for `effort`.
    pub(super) fn learn(&mut self, operator: Operator, outcome: OperatorRecord, effort: u64) {
        let Entry { record, merit } = self.0.entry(operator).or_default();
        record.add(outcome);
        let rate = outcome.improvements * MERIT_SCALE / effort.max(1);
        *merit = (*merit - merit.div_ceil(MEMORY)).saturating_add(rate as u32);
    }

    /// Each operator's part of the next generation's effort. The parts are positive and sum to 1.
    pub(super) fn shares(&self, operators: &BTreeSet<Operator>) -> Vec<(Operator, f64)> {
        let prior = |operator: Operator| operator.prior() as f64;
        let claim = |operator| prior(operator) + f64::from(self.entry(operator).merit);
        let priors: f64 = operators.iter().copied().map(prior).sum();
        let claims: f64 = operators.iter().copied().map(claim).sum();
        let share = |operator| {
            (1.0 - EARNED) * prior(operator) / priors + EARNED * claim(operator) / claims
        };
        operators.iter().map(|&operator| (operator, share(operator))).collect()
    }

    fn entry(&self, operator: Operator) -> Entry {
        self.0.get(&operator).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn success_earns_effort_until_it_is_forgotten() {
        let operators = BTreeSet::from([Operator::Crossover, Operator::Delete]);
        let delete_share = |experience: &Experience| experience.shares(&operators)[1].1;
        let mut experience = Experience::default();
        assert!((delete_share(&experience) - 0.5).abs() < 1e-9);

        let success = OperatorRecord { uses: 100, evaluations: 100, improvements: 5 };
        experience.learn(Operator::Delete, success, 1000);
        assert!(delete_share(&experience) > 0.66);

        for _ in 0..100 {
            experience.learn(Operator::Delete, OperatorRecord::default(), 1000);
        }
        assert!((delete_share(&experience) - 0.5).abs() < 1e-9);
        assert_eq!(experience.record(Operator::Delete), success);
    }
}
