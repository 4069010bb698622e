//! What runs are compared by.

use super::statistics::{Figure, Sample};

/// It displays as its name in CSV.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Measure {
    /// The share of the problems that were mated.
    Mated,
    /// The share of the problems that were mated in the fewest moves possible.
    Optimal,
    /// The mean of the moves beyond the fewest, over the problems that every run mated.
    ExtraMoves,
    /// The geometric mean of the positions generated, over the problems that every run mated.
    Generated,
    /// The mean of the positions generated, with a failure charged its whole budget.
    Effort,
    Hypervolume,
    /// The weakest team on the best board without an attack, or 0 if there is none.
    WeakestAtZero,
}

impl Measure {
    pub(crate) const fn is_more_better(self) -> bool {
        !matches!(self, Self::ExtraMoves | Self::Generated | Self::Effort)
    }

    pub(crate) const fn is_share(self) -> bool {
        matches!(self, Self::Mated | Self::Optimal)
    }

    /// The others are often zero, and are judged by their differences.
    pub(crate) const fn is_judged_by_ratio(self) -> bool {
        matches!(self, Self::Generated | Self::Effort | Self::Hypervolume)
    }

    pub(crate) const fn most(self) -> f64 {
        if self.is_share() { 1.0 } else { f64::INFINITY }
    }

    /// Its value, given the mean of a [`Sample`].
    pub(crate) fn value_of(self, mean: f64) -> f64 {
        if self == Self::Generated { mean.exp() } else { mean }
    }
}

/// One measure for all the entrants of a contest.
pub(crate) struct Standing {
    pub measure: Measure,
    /// The number of problems that it covers, in the endgame.
    pub problems: Option<usize>,
    /// One for each entrant.
    pub figures: Vec<Figure>,
}

impl Standing {
    /// Contrasts the other samples with the first, of which there must be one.
    pub(crate) fn of(measure: Measure, mut samples: impl Iterator<Item = Sample>) -> Self {
        let first = samples.next().expect("a contest has an entrant");
        let mut figures = vec![Figure::of(measure, &first, None)];
        figures.extend(samples.map(|sample| Figure::of(measure, &sample, Some(&first))));
        let problems = Some(first.by_problem.len()).filter(|&problems| problems > 0);
        Self { measure, problems, figures }
    }
}
