//! Adaptive operator selection: how the operators share the effort.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Operator, Settings};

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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Entry {
    pub record: OperatorRecord,
    pub credit: u32,
}

/// The record and the recent credit of every operator.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct OperatorSelection(pub BTreeMap<Operator, Entry>);

impl OperatorSelection {
    /// The credits without the records, which belong to the run that earned them.
    pub(crate) fn bequeathed(&self) -> Self {
        let credit = |(&operator, entry): (_, &Entry)| {
            (operator, Entry { credit: entry.credit, ..Entry::default() })
        };
        Self(self.0.iter().map(credit).collect())
    }

    pub(crate) fn record(&self, operator: Operator) -> OperatorRecord {
        self.entry(operator).record
    }

    /// Adds to the record of `operator`, and leaves its credit as it is.
    pub(crate) fn note(&mut self, operator: Operator, outcome: OperatorRecord) {
        self.0.entry(operator).or_default().record.add(outcome);
    }

    /// Notes what `operator` achieved in one generation, for `effort`.
    pub(crate) fn learn(&mut self, operator: Operator, outcome: OperatorRecord, effort: u64) {
        let Entry { record, credit } = self.0.entry(operator).or_default();
        record.add(outcome);
        let rate = outcome.improvements * CREDIT_SCALE / effort.max(1);
        *credit = (*credit - credit.div_ceil(MEMORY)).saturating_add(rate as u32);
    }

    /// Each operator's part of the next generation's effort. The parts sum to 1.
    ///
    /// This is probability matching, unless the settings fix the shares.
    pub(crate) fn shares(&self, settings: &Settings) -> Vec<(Operator, f64)> {
        let Settings { operators, weights, .. } = settings;
        let credit = |operator| if settings.adapts() { self.entry(operator).credit } else { 0 };
        let prior = |operator| CREDIT_PER_WEIGHT * weights.of(operator);
        let claim = |operator| prior(operator) + f64::from(credit(operator));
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
        let mut settings = Settings::new(crate::teams::Board::example());
        settings.operators = [Operator::Crossover, Operator::Delete].into();
        let delete_share = |selection: &OperatorSelection| selection.shares(&settings)[1].1;
        let mut selection = OperatorSelection::default();
        assert!((delete_share(&selection) - 0.5).abs() < 1e-9);

        let success = OperatorRecord { uses: 100, evaluations: 100, improvements: 5 };
        selection.learn(Operator::Delete, success, 1000);
        assert!(delete_share(&selection) > 0.66);

        for _ in 0..100 {
            selection.learn(Operator::Delete, OperatorRecord::default(), 1000);
        }
        assert!((delete_share(&selection) - 0.5).abs() < 1e-9);
        assert_eq!(selection.record(Operator::Delete), success);
    }
}
