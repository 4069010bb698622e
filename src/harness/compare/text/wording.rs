//! Measures and their values in words.

use crate::harness::compare::statistics::{Contrast, Estimate, Verdict};
use crate::harness::compare::{Arm, Judged, Measure};
use crate::harness::numbers::{amount, share, some_of};

/// A label such as `no experience` needs quotes to stand in a sentence.
pub(crate) fn called(arm: &Arm) -> String {
    format!("“{}”", arm.label)
}

/// The first few of `arms` for a sentence, if there are any. The table has the rest.
pub(crate) fn named<'a>(arms: impl IntoIterator<Item = &'a Arm>) -> Option<String> {
    Some(some_of(arms.into_iter().map(called), 3)).filter(|names| !names.is_empty())
}

pub(crate) fn verdict(verdict: Verdict) -> String {
    verdict.to_string().replace('-', " ")
}

pub(crate) fn value(measure: &Measure, value: f64) -> String {
    match measure.judged {
        Judged::AsShares => share(value),
        Judged::AsScores => format!("{value:.3}"),
        Judged::ByDifference => format!("{value:.2}"),
        Judged::ByRatio | Judged::AsGeometricMeans => amount(value),
    }
}

/// A measure with two of its values.
pub(crate) fn against(measure: &Measure, own: f64, other: f64) -> String {
    let [mut own_text, mut other_text] = [own, other].map(|each| value(measure, each));
    // Two values that differ must not read alike.
    if own_text == other_text && measure.order(own, other).is_ne() {
        let (factor, unit) = if measure.is_share() { (100.0, "%") } else { (1.0, "") };
        let decimals = (-(factor * (own - other).abs()).log10()).ceil().max(1.0) as usize;
        [own_text, other_text] =
            [own, other].map(|each| format!("{:.decimals$}{unit}", factor * each));
    }
    format!("{} ({own_text} against {other_text})", measure.name)
}

/// The two ends of an interval, if there is one.
pub(crate) fn interval(estimate: Estimate, format: impl Fn(f64) -> String) -> String {
    estimate
        .interval
        .map_or_else(String::new, |ends| format!("{} to {}", format(ends.low), format(ends.high)))
}

/// The ratio or the difference that a verdict rests on, and its interval.
pub(crate) fn change(measure: &Measure, contrast: Contrast, as_ratio: bool) -> [String; 2] {
    let difference = |value: f64| match measure {
        _ if measure.is_share() => format!("{:+.1}", 100.0 * value),
        _ if measure.is_judged_by_ratio() => {
            format!("{}{}", if value < 0.0 { '-' } else { '+' }, amount(value.abs()))
        }
        _ if measure.judged == Judged::AsScores => format!("{value:+.3}"),
        _ => format!("{value:+.2}"),
    };
    let unit = if measure.is_share() { " pp" } else { "" };
    match contrast.ratio.filter(|_| as_ratio) {
        Some(ratio) => [format!("×{}", amount(ratio.value)), interval(ratio, amount)],
        None => [
            difference(contrast.difference.value) + unit,
            interval(contrast.difference, difference),
        ],
    }
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    some_of(items, usize::MAX)
}
