//! What the built-in optimisers work with, and how their operators share the effort.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::scorer::Scorer;
use super::{AnyOperator, Random, Settings};
use crate::teams::Kind;

/// The part of an evolution that is the same whichever optimiser works on it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Context {
    pub settings: Settings,
    pub random: Random,
    pub scorer: Scorer,
    pub selection: OperatorSelection,
}

impl Context {
    /// The kinds allowed, from the cheapest to the dearest.
    pub(super) fn kinds(&self) -> Vec<Kind> {
        self.settings.pieces.iter().copied().collect()
    }

    /// Does `work`, and tells what the scorer saw of it. The caller fills in the uses.
    pub(super) fn record<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, OperatorRecord) {
        let (evaluations, additions) = (self.scorer.count().total(), self.scorer.additions());
        let result = work(self);
        let evaluations = self.scorer.count().total() - evaluations;
        let improvements = self.scorer.additions() - additions;
        (result, OperatorRecord { uses: 0, evaluations, improvements })
    }
}

/// How much of a generation an optimiser has made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Made {
    /// It was stopped, and has left no trace.
    Nothing,
    /// The start of it, up to a limit on the evaluations. No search can go on from there.
    Part,
    Whole,
}

/// What an operator has cost and achieved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OperatorRecord {
    /// The children that it made, or the annealings that it began.
    pub uses: u64,
    /// The boards that it scored.
    pub evaluations: u64,
    /// The boards that it added to the front.
    pub improvements: u64,
}

impl OperatorRecord {
    pub(crate) fn add(&mut self, more: Self) {
        self.uses = self.uses.saturating_add(more.uses);
        self.evaluations = self.evaluations.saturating_add(more.evaluations);
        self.improvements = self.improvements.saturating_add(more.improvements);
    }
}

/// The part of the effort that goes by credit; the rest goes by the weights.
const EARNED: f64 = 1.0 / 3.0;
/// Credit fades by one part in this many each generation.
const MEMORY: u32 = 8;
/// Credit is counted in improvements per this much effort.
const CREDIT_SCALE: u64 = 1_000_000;
/// A weight of 1 claims as much as this much credit.
const CREDIT_PER_WEIGHT: f64 = 2.0;

/// This is stored, under the names of version 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Entry")]
pub(crate) struct Standing {
    pub record: OperatorRecord,
    #[serde(rename = "merit")]
    pub credit: u32,
}

/// Adaptive operator selection: the record and the recent credit of every operator.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct OperatorSelection(pub BTreeMap<AnyOperator, Standing>);

impl OperatorSelection {
    /// The credits without the records, which belong to the run that earned them.
    pub(crate) fn credits(&self) -> Self {
        let credit = |(&operator, standing): (_, &Standing)| {
            (operator, Standing { credit: standing.credit, ..Standing::default() })
        };
        Self(self.0.iter().map(credit).collect())
    }

    pub(crate) fn record(&self, operator: AnyOperator) -> OperatorRecord {
        self.standing(operator).record
    }

    /// Adds to the record of `operator`.
    pub(crate) fn note(&mut self, operator: AnyOperator, outcome: OperatorRecord) {
        self.0.entry(operator).or_default().record.add(outcome);
    }

    /// Credits `operator` with the `improvements` that it made in one generation, for `effort`.
    pub(crate) fn reward(&mut self, operator: AnyOperator, improvements: u64, effort: u64) {
        let credit = &mut self.0.entry(operator).or_default().credit;
        let rate = improvements * CREDIT_SCALE / effort.max(1);
        *credit = (*credit - credit.div_ceil(MEMORY)).saturating_add(rate as u32);
    }

    /// Each operator's part of the next generation's effort. The parts sum to 1.
    ///
    /// This is probability matching, unless the settings fix the shares.
    pub(crate) fn shares(&self, settings: &Settings) -> Vec<(AnyOperator, f64)> {
        let operators = settings.all_operators();
        let credit = |operator| if settings.adapts() { self.standing(operator).credit } else { 0 };
        let prior = |operator| CREDIT_PER_WEIGHT * settings.weights.of_any(operator);
        let claim = |operator| prior(operator) + f64::from(credit(operator));
        let priors: f64 = operators.clone().map(prior).sum();
        let claims: f64 = operators.clone().map(claim).sum();
        let share = |operator| {
            (1.0 - EARNED) * prior(operator) / priors + EARNED * claim(operator) / claims
        };
        operators.map(|operator| (operator, share(operator))).collect()
    }

    pub(crate) fn standing(&self, operator: AnyOperator) -> Standing {
        self.0.get(&operator).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::teams::Operator;

    #[test]
    fn success_earns_effort_until_it_is_forgotten() {
        let mut settings = Settings::new(crate::teams::Board::example());
        settings.operators = [Operator::Crossover, Operator::Delete].into();
        let delete_share = |selection: &OperatorSelection| selection.shares(&settings)[1].1;
        let mut selection = OperatorSelection::default();
        assert!((delete_share(&selection) - 0.5).abs() < 1e-9);

        selection.reward(Operator::Delete.into(), 5, 1000);
        assert!(delete_share(&selection) > 0.66);

        for _ in 0..100 {
            selection.reward(Operator::Delete.into(), 0, 1000);
        }
        assert!((delete_share(&selection) - 0.5).abs() < 1e-9);
    }
}
