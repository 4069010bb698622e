//! What pieces are worth.

use std::fmt;
use std::iter::Sum;

/// The worth of some pieces. It is kept in quarter points, so sums and comparisons are exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

impl Value {
    pub(crate) const fn from_quarters(quarters: u32) -> Self {
        Self(quarters)
    }

    pub(crate) const fn quarters(self) -> u32 {
        self.0
    }

    /// The value in points, of which a pawn has one.
    #[must_use]
    pub fn points(self) -> f64 {
        f64::from(self.0) / 4.0
    }
}

impl Sum for Value {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        Self(values.map(Self::quarters).sum())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.points().fmt(f)
    }
}
