//! Measures and their values in words.

use crate::harness::compare::statistics::{Contrast, Estimate, Verdict};
use crate::harness::compare::{Measure, Standing};
use crate::harness::numbers::{counted, grouped, share};
use crate::harness::run::Kind;

pub(crate) const fn name(measure: Measure) -> &'static str {
    match measure {
        Measure::Mated => "share mated",
        Measure::Optimal => "share optimal",
        Measure::ExtraMoves => "extra moves",
        Measure::Generated => "positions generated",
        Measure::Effort => "expected effort",
        Measure::Hypervolume => "hypervolume",
        Measure::WeakestAtZero => "weakest team at zero attacks",
    }
}

/// What the table of a standing shows.
pub(crate) fn caption(standing: &Standing) -> String {
    let problems = counted(standing.problems.unwrap_or(0) as u64, "problems");
    match standing.measure {
        Measure::Mated => format!("Share mated, of {problems}"),
        Measure::Optimal => format!("Share mated in the fewest moves, of {problems}"),
        Measure::ExtraMoves => format!("Extra moves: mean over the {problems} that all mated"),
        Measure::Generated => {
            format!("Positions generated: geometric mean over the {problems} that all mated")
        }
        Measure::Effort => {
            format!("Expected effort: mean positions over {problems}, a failure costing its budget")
        }
        Measure::Hypervolume => "Hypervolume of the front, in attacks × points".to_owned(),
        Measure::WeakestAtZero => "Weakest team at zero attacks, in points".to_owned(),
    }
}

/// What the cost of a run is counted in.
pub(crate) const fn cost_unit(kind: Kind) -> &'static str {
    match kind {
        Kind::Endgame => "positions to train",
        Kind::Teams => "boards evaluated",
    }
}

pub(crate) fn verdict(verdict: Verdict) -> String {
    verdict.to_string().replace('-', " ")
}

pub(crate) fn value(measure: Measure, value: f64) -> String {
    match measure {
        _ if measure.is_share() => share(value),
        Measure::ExtraMoves | Measure::WeakestAtZero => format!("{value:.2}"),
        _ => amount(value),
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
pub(crate) fn change(measure: Measure, contrast: Contrast) -> [String; 2] {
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
