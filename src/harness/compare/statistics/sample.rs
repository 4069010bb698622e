//! The values of one measure for one arm, and what may be resampled.

use super::{is_close, mean};

/// Values are on the measure's working scale: for a geometric mean they are logarithms.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sample {
    /// The seed of each run; empty for a CSV that does not record it.
    pub seeds: Vec<u64>,
    /// Each run's mean over the problems. There is at least one.
    pub by_seed: Vec<f64>,
    /// Each problem's mean over the runs, in the same order for all arms. Some puzzles have none.
    pub by_problem: Vec<f64>,
    /// Nothing random has happened yet, so one run stands for every seed.
    pub is_untrained: bool,
}

/// What an interval resamples.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Basis {
    Seeds,
    Problems,
}

impl Sample {
    pub(crate) fn mean(&self) -> f64 {
        mean(self.by_seed.iter().copied())
    }

    pub(super) fn values(&self, basis: Basis) -> &[f64] {
        match basis {
            Basis::Seeds => &self.by_seed,
            Basis::Problems => &self.by_problem,
        }
    }

    /// Whether its one value stands for every seed.
    pub(super) fn is_fixed(&self) -> bool {
        self.is_untrained && !self.varies()
    }

    pub(super) fn varies(&self) -> bool {
        self.by_seed.iter().any(|&value| !is_close(value, self.by_seed[0]))
    }

    /// Seeds, unless they all agree on each side. Then each side is as good as one run, and what
    /// is left to chance is the choice of problems.
    pub(super) fn basis_with(&self, other: &Self) -> Basis {
        let has_only_seeds = self.by_problem.is_empty();
        if self.varies() || other.varies() || has_only_seeds {
            Basis::Seeds
        } else {
            Basis::Problems
        }
    }

    /// Whether the values of the two correspond one to one. Runs with the same seed share their
    /// random numbers, or are even the same run at two epochs.
    pub(super) fn pairs_with(&self, other: &Self, basis: Basis) -> bool {
        basis == Basis::Problems
            || (self.seeds == other.seeds && self.by_seed.len() == other.by_seed.len())
    }
}
