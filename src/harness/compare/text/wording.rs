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

/// A measure with two of its values.
pub(crate) fn against(measure: &Measure, own: f64, other: f64) -> String {
    let mean = if measure.judged == Judged::AsGeometricMeans { "geometric mean " } else { "" };
    let [mut own_text, mut other_text] = [own, other].map(|each| value(measure, each));
    // Two values that differ must not read alike.
    if own_text == other_text && measure.order(own, other).is_ne() {
        let (factor, unit) = if measure.is_share() { (100.0, "%") } else { (1.0, "") };
        let decimals = (-(factor * (own - other).abs()).log10()).ceil().max(1.0) as usize;
        [own_text, other_text] =
            [own, other].map(|each| format!("{:.decimals$}{unit}", factor * each));
    }
    format!("{} ({mean}{own_text} against {other_text})", measure.name)
}

/// To at least three significant digits, but a whole number has no decimals.
pub(crate) fn amount(amount: f64) -> String {
    if amount >= 999.95 || amount <= 0.0 {
        return grouped(amount.round() as u64);
    }
    let decimals = (2.0 - amount.log10().floor()).clamp(1.0, 9.0) as usize;
    let text = format!("{amount:.decimals$}");
    text.trim_end_matches('0').strip_suffix('.').unwrap_or(&text).to_owned()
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
pub(crate) fn listed(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// As [`listed`], with the number of those beyond `most`.
pub(crate) fn some_of(items: &[String], most: usize) -> String {
    if items.len() <= most + 1 {
        return listed(items);
    }
    format!("{} and {} more", items[..most].join(", "), grouped((items.len() - most) as u64))
}
