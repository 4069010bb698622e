//! Measures and their values in words.

use crate::harness::compare::statistics::{Contrast, Estimate, Verdict};
use crate::harness::compare::{Arm, Judged, Measure, MeasureTable};
use crate::harness::numbers::{counted, grouped, share};

/// What a table shows.
pub(crate) fn caption(table: &MeasureTable) -> String {
    let problems = counted(table.problems.unwrap_or(0) as u64, "problems");
    table.measure.caption.replace("{problems}", &problems)
}

/// A label such as `no experience` needs quotes to stand in a sentence.
pub(crate) fn called(arm: &Arm) -> String {
    format!("“{}”", arm.label)
}

pub(crate) fn verdict(verdict: Verdict) -> String {
    verdict.to_string().replace('-', " ")
}

pub(crate) fn value(measure: &Measure, value: f64) -> String {
    match measure.judged {
        Judged::AsShares => share(value),
        Judged::ByDifference => format!("{value:.2}"),
        Judged::ByRatio | Judged::AsGeometricMeans => amount(value),
    }
}

/// To at least three significant digits.
pub(crate) fn amount(amount: f64) -> String {
    if amount >= 999.95 || amount <= 0.0 {
        return grouped(amount.round() as u64);
    }
    let decimals = (2.0 - amount.log10().floor()).clamp(1.0, 9.0) as usize;
    format!("{amount:.decimals$}")
}

/// The two ends of an interval, if there is one.
pub(crate) fn interval(estimate: Estimate, format: impl Fn(f64) -> String) -> String {
    estimate
        .interval
        .map_or_else(String::new, |ends| format!("{} to {}", format(ends.low), format(ends.high)))
}

/// The ratio or the difference that a verdict rests on, and its interval.
pub(crate) fn change(measure: &Measure, contrast: Contrast) -> [String; 2] {
    let difference = |value: f64| match measure {
        _ if measure.is_share() => format!("{:+.1}", 100.0 * value),
        _ => format!("{value:+.2}"),
    };
    let unit = if measure.is_share() { " pp" } else { "" };
    match contrast.ratio.filter(|_| measure.is_judged_by_ratio()) {
        Some(ratio) => [format!("×{}", amount(ratio.value)), interval(ratio, amount)],
        None => [
            difference(contrast.difference.value) + unit,
            interval(contrast.difference, difference),
        ],
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn listed(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
