//! Whole numbers as people, spreadsheets and other programs write them. No float is involved.

use super::is_space;

/// Why a text is not read as a whole number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NotWhole {
    #[error("expected a whole number, not negative or huge")]
    Other,
    #[error("its mark may be for decimals or for thousands, so write only the digits")]
    Ambiguous,
    #[error("that may have been rounded, so write out all the digits")]
    Rounded,
}

/// Reads `10000`, `10000.0`, `10000,00`, `1e+04`, `10 000`, `10'000` and `10,000.00`. What `10.000`
/// means depends on the text's `decimal_mark`, and where that leaves a doubt it is refused.
pub(crate) fn whole(text: &str, decimal_mark: Option<char>) -> Result<u64, NotWhole> {
    let text = text.trim_matches(is_space);
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    if text.contains(['e', 'E']) {
        return scientific(text);
    }
    let without_zeros = text.rsplit_once(['.', ',']).and_then(|(integer, fraction)| {
        let mark = text[integer.len()..].chars().next();
        let is_zero = !fraction.is_empty() && fraction.bytes().all(|digit| digit == b'0');
        let number = grouped(integer).filter(|_| is_zero && !integer.contains(mark.as_slice()))?;
        Some((number, mark))
    });
    match (grouped(text), without_zeros) {
        (Some(_), Some((_, mark))) if decimal_mark.is_none() || mark == decimal_mark => {
            Err(NotWhole::Ambiguous)
        }
        (Some(_), None) if decimal_mark.is_some_and(|mark| text.contains(mark)) => {
            Err(NotWhole::Ambiguous)
        }
        (Some(number), _) | (None, Some((number, _))) => Ok(number),
        (None, None) => Err(NotWhole::Other),
    }
}

/// A power of ten that adds zeros may stand for digits that were rounded away. People and R write a
/// round number with a digit or three, whereas `%g` rounds to six, and spreadsheets, which write `E`,
/// to as few as three.
fn scientific(text: &str) -> Result<u64, NotWhole> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).ok_or(NotWhole::Other)?;
    let (integer, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let mut digits = [integer, fraction].concat();
    let exponent: i8 = exponent.parse().or(Err(NotWhole::Other))?;
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err(NotWhole::Other);
    }
    let zeros = i64::from(exponent) - fraction.len() as i64;
    if zeros > 0 && fraction.len() > if text.contains('E') { 1 } else { 2 } {
        return Err(NotWhole::Rounded);
    }
    digits.extend((0..zeros).map(|_| '0'));
    for _ in zeros..0 {
        if digits.pop().is_some_and(|digit| digit != '0') {
            return Err(NotWhole::Other);
        }
    }
    format!("0{digits}").parse().or(Err(NotWhole::Other))
}

/// Digits, perhaps in threes with one kind of mark between them.
fn grouped(text: &str) -> Option<u64> {
    let Some(mark) = text.chars().find(|c| !c.is_ascii_digit()) else { return text.parse().ok() };
    let mut groups = text.split(mark);
    let leads = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
    let is_grouped = (is_space(mark) || matches!(mark, ',' | '.' | '\'' | '’'))
        && groups.next().is_some_and(leads)
        && groups.all(|group| group.len() == 3);
    text.replace(mark, "").parse().ok().filter(|_| is_grouped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_clear_spelling_is_read() {
        for text in ["10000", " 10000.0", "10000,000", "10\u{a0}000", "10'000", "10,000.00"] {
            assert_eq!(whole(text, None), Ok(10_000), "{text}");
        }
        assert_eq!(whole("10,000", Some('.')), Ok(10_000));
        assert_eq!(whole("10.000", Some(',')), Ok(10_000));
        assert_eq!(whole("1.000.000", None), Ok(1_000_000));
        for text in ["1e5", "1e+05", "1E+05", "0.1e6", "100e3", "1.000000000000000000e+05"] {
            assert_eq!(whole(text, Some('.')), Ok(100_000), "{text}");
        }
        assert_eq!(whole("1.25e6", Some('.')), Ok(1_250_000));
        assert_eq!(whole("1.8446744073709551615e19", Some('.')), Ok(u64::MAX));
        assert_eq!(whole("9007199254740993.0", Some('.')), Ok((1 << 53) + 1));
        assert_eq!(whole("0.000", Some('.')), Ok(0));
    }

    #[test]
    fn a_doubtful_spelling_is_refused() {
        assert_eq!(whole("10.000", Some('.')), Err(NotWhole::Ambiguous));
        assert_eq!(whole("10,000", None), Err(NotWhole::Ambiguous));
        assert_eq!(whole("1.234", Some('.')), Err(NotWhole::Ambiguous));
        for text in ["1,23E+04", "1.23457E+18", "1.23457e+06"] {
            assert_eq!(whole(text, None), Err(NotWhole::Rounded), "{text}");
        }
        for text in
            ["3.5", "-1", "1,00,000", "12 34", "2e19", "1.5e0", "1e-1", "-1e2", "e5", "ten", "."]
        {
            assert_eq!(whole(text, Some('.')), Err(NotWhole::Other), "{text}");
        }
    }
}
