//! What the built-in optimisers work with, and how their operators share the effort.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Random;
use super::scorer::Scorer;
use super::search::Search;

/// The part of an evolution that is the same whichever optimiser works on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Context {
    pub random: Random,
    pub scorer: Scorer,
    pub selection: OperatorSelection,
}

impl Context {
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
pub(crate) struct OperatorRecord {
    /// The children that it made, or the annealings that it began.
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

/// The part of the effort that goes by credit; the rest goes by the weights.
const EARNED: f64 = 1.0 / 3.0;
/// Credit fades by one part in this many each generation.
const MEMORY: u32 = 8;
/// Credit is counted in improvements per this much effort.
const CREDIT_SCALE: u64 = 1_000_000;
/// A weight of 1 claims as much as this much credit.
const CREDIT_PER_WEIGHT: f64 = 2.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Standing {
    record: OperatorRecord,
    credit: u32,
}

/// Adaptive operator selection: the record and the recent credit of each operator, by its name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct OperatorSelection(BTreeMap<String, Standing>);

impl OperatorSelection {
    /// The credits without the records, which belong to the run that earned them.
    pub(super) fn credits(&self) -> Self {
        let mut credits = self.clone();
        for standing in credits.0.values_mut() {
            standing.record = OperatorRecord::default();
        }
        credits
    }

    pub(super) fn record(&self, operator: &str) -> OperatorRecord {
        self.standing(operator).record
    }

    /// Adds to the record of `operator`.
    pub(super) fn note(&mut self, operator: &str, outcome: OperatorRecord) {
        // This is done for every child, so the name is copied only the first time.
        match self.0.get_mut(operator) {
            Some(standing) => standing.record.add(outcome),
            None => self.0.entry(operator.into()).or_default().record = outcome,
        }
    }

    /// Credits `operator` with the `improvements` that it made in one generation, for `effort`.
    pub(super) fn reward(&mut self, operator: &str, improvements: u64, effort: u64) {
        let credit = &mut self.0.entry(operator.into()).or_default().credit;
        let rate = improvements * CREDIT_SCALE / effort.max(1);
        *credit = (*credit - credit.div_ceil(MEMORY)).saturating_add(rate as u32);
    }

    /// Each operator's part of the next generation's effort. The parts sum to 1.
    ///
    /// This is probability matching, unless the search fixes the shares.
    pub(super) fn shares<'a>(&self, search: &'a Search) -> Vec<(&'a str, f64)> {
        let (mut operators, mut priors, mut claims) = (Vec::new(), 0.0, 0.0);
        for name in search.operators_in_order() {
            let prior = CREDIT_PER_WEIGHT * search.weights.of(name);
            let credit = if search.adapts() { self.standing(name).credit } else { 0 };
            let claim = prior + f64::from(credit);
            operators.push((name, prior, claim));
            priors += prior;
            claims += claim;
        }
        let share = |prior, claim| (1.0 - EARNED) * prior / priors + EARNED * claim / claims;
        operators.into_iter().map(|(name, prior, claim)| (name, share(prior, claim))).collect()
    }

    fn standing(&self, operator: &str) -> Standing {
        self.0.get(operator).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::teams::Board;
    use crate::teams::optimisers::Algorithm;

    #[test]
    fn success_earns_effort_until_it_is_forgotten() {
        let mut search = Search::new(Board::example(), Algorithm::Anneal);
        search.operators = ["crossover", "delete"].map(String::from).into();
        let delete_share = |selection: &OperatorSelection| selection.shares(&search)[1].1;
        let mut selection = OperatorSelection::default();
        assert!((delete_share(&selection) - 0.5).abs() < 1e-9);

        selection.reward("delete", 5, 1000);
        assert!(delete_share(&selection) > 0.66);

        for _ in 0..100 {
            selection.reward("delete", 0, 1000);
        }
        assert!((delete_share(&selection) - 0.5).abs() < 1e-9);
    }
}
