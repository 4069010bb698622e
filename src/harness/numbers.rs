//! Numbers as people read and type them.

use std::time::Duration;

/// Stands for a value that does not exist.
pub(crate) const MISSING: &str = "-";

/// With commas between thousands.
pub(crate) fn grouped(number: impl Into<u64>) -> String {
    indicatif::HumanCount(number.into()).to_string()
}

/// A count with its noun: `1 move`, `2 moves`. `nouns` is a plural that ends in `s`.
pub(crate) fn counted(number: impl Into<u64>, nouns: &str) -> String {
    match number.into() {
        1 => format!("1 {}", nouns.strip_suffix('s').unwrap_or(nouns)),
        number => format!("{} {nouns}", grouped(number)),
    }
}

/// A share from 0 to 1 in percent: to one decimal, but never rounded to all or nothing.
pub(crate) fn share(share: f64) -> String {
    match share {
        ..1e-9 => "0%".to_owned(),
        0.999_999_999.. => "100%".to_owned(),
        _ => format!("{:.1}%", (100.0 * share).clamp(0.1, 99.9)),
    }
}

pub(crate) fn percent(part: u32, whole: u32) -> String {
    or_missing((whole > 0).then(|| share(f64::from(part) / f64::from(whole))))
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

/// A time in the unit that suits it.
pub(crate) fn time(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", 1000.0 * seconds),
        ..0.9995 => format!("{:.0} ms", 1000.0 * seconds),
        ..600.0 => format!("{seconds:.1} s"),
        _ => format!("{} min", grouped((seconds / 60.0).round() as u64)),
    }
}

pub(crate) fn or_missing(value: Option<impl ToString>) -> String {
    value.map_or_else(|| MISSING.to_owned(), |value| value.to_string())
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    some_of(items, usize::MAX)
}

/// `a, b and c`, or `a, b and 5 more` if `most` is 2.
pub(crate) fn some_of(items: impl IntoIterator<Item: ToString>, most: usize) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match (&items[..], items.len().saturating_sub(most) as u64) {
        (_, more @ 2..) => format!("{} and {} more", items[..most].join(", "), grouped(more)),
        ([rest @ .., last], _) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The parser of a flag for a time.
pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a number of seconds above 0, such as 60 or 0.5")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_failure_in_many_is_not_rounded_away() {
        assert_eq!(percent(175_167, 175_168), "99.9%");
        assert_eq!(percent(1, 175_168), "0.1%");
        assert_eq!(percent(13, 13), "100%");
    }
}
