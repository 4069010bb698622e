//! Whether two samples differ by more than chance. `docs/statistics.md` states the method.

mod bootstrap;
mod contrast;
mod exact;
mod sample;
mod significance;
#[cfg(test)]
mod tests;

pub(crate) use bootstrap::{Estimate, Interval};
pub(crate) use contrast::{Contrast, Summary};
pub(crate) use sample::{Basis, Sample};
pub(crate) use significance::{FEWEST_SEEDS, Test, Verdict, correct};

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0_usize), |(sum, count), value| (sum + value, count + 1));
    sum / count as f64
}

/// Whether two figures are equal but for the rounding of their sums.
pub(crate) fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-10 * a.abs().max(b.abs()).max(1.0)
}
