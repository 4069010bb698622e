//! What is shown of a run's latest state, which may be later than the point that is compared.

use crate::teams::runs::measures::{Evidence, Evolved};

impl Evidence {
    /// The runs whose latest state may stand for an arm. Evolved boards say nothing of a start.
    pub(super) fn representatives(&self, arm: usize) -> impl Iterator<Item = &Evolved> + Clone {
        self.0[arm].iter().filter(|run| run.generation > 0 || !run.latest.is_later)
    }
}

/// When the latest state of `runs` is from.
pub(super) fn when<'a>(mut runs: impl Iterator<Item = &'a Evolved>) -> &'static str {
    if runs.any(|run| run.latest.is_later) {
        "A run keeps only its latest state, so some of these have cost more than the figures above."
    } else {
        "These are from the same generation as the figures above."
    }
}
