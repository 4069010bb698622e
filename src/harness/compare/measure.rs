//! What runs are compared by.

use std::cmp::Ordering;

use super::statistics::is_close;

/// A share or a score that lies within this part of the best is as good as the best.
pub(super) const MARGIN: f64 = 0.01;

/// A puzzle declares each of its measures as a constant.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Measure {
    /// Its name in CSV.
    pub id: &'static str,
    /// Its name in a sentence.
    pub name: &'static str,
    /// What it is, in plain words that follow its name and a colon.
    pub meaning: &'static str,
    pub better: Direction,
    pub judged: Judged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Higher,
    Lower,
}

/// How two values of a measure are set against each other. No value is negative.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Judged {
    /// By their difference, which suits a measure that is often zero.
    ByDifference,
    /// By their difference, as shares from 0 to 1.
    AsShares,
    /// By their difference, as numbers from 0 to 1.
    AsScores,
    ByRatio,
    /// By their ratio, as geometric means of counts from 1. Its samples hold natural logarithms.
    AsGeometricMeans,
}

impl Measure {
    pub(crate) const fn is_share(&self) -> bool {
        matches!(self.judged, Judged::AsShares)
    }

    pub(crate) const fn is_judged_by_ratio(&self) -> bool {
        matches!(self.judged, Judged::ByRatio | Judged::AsGeometricMeans)
    }

    pub(crate) const fn least(&self) -> f64 {
        if matches!(self.judged, Judged::AsGeometricMeans) { 1.0 } else { 0.0 }
    }

    pub(crate) const fn most(&self) -> f64 {
        if matches!(self.judged, Judged::AsShares | Judged::AsScores) { 1.0 } else { f64::INFINITY }
    }

    /// The better value comes first.
    pub(crate) fn order(&self, a: f64, b: f64) -> Ordering {
        match self.better {
            _ if is_close(a, b) => Ordering::Equal,
            Direction::Higher => b.total_cmp(&a),
            Direction::Lower => a.total_cmp(&b),
        }
    }

    /// Whether `value` is too near the `best` to rank behind it while another measure can decide.
    pub(crate) fn is_near(&self, value: f64, best: f64) -> bool {
        let has_margin = matches!(self.judged, Judged::AsShares | Judged::AsScores);
        let (gap, margin) = ((value - best).abs(), if has_margin { MARGIN * best } else { 0.0 });
        gap < margin || is_close(value, best) || is_close(value + margin, best)
    }

    /// A total order to sort by, with the better first and no value last.
    pub(crate) fn sorting(&self, a: Option<f64>, b: Option<f64>) -> Ordering {
        let sign = if self.better == Direction::Higher { -1.0 } else { 1.0 };
        let [a, b] = [a, b].map(|value| value.map_or(f64::INFINITY, |value| sign * value));
        a.total_cmp(&b)
    }

    /// Its value, given the mean of a sample.
    pub(crate) fn value_of(&self, mean: f64) -> f64 {
        if self.judged == Judged::AsGeometricMeans { mean.exp() } else { mean }
    }
}
