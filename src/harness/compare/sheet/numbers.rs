//! Whole numbers as spreadsheets format them.

use crate::input::is_space;

const NOT_WHOLE: &str = "expected a whole number from 0 to 4294967295";
const AMBIGUOUS: &str = "its mark may be for decimals or for thousands, so write only the digits";
const ROUNDED: &str = "that may have been rounded, so save the column as plain numbers";

/// Reads `10000`, `10000.0`, `10000,00`, `10 000`, `10'000` and `10,000.00`. What `10.000` means
/// depends on the file's `decimal_mark`, and where that leaves a doubt it is refused.
pub(super) fn whole(text: &str, decimal_mark: Option<char>) -> Result<u32, &'static str> {
    let text = text.trim_matches(is_space);
    if let Ok(number) = text.parse() {
        return Ok(number);
    }
    if text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok() {
        return Err(ROUNDED);
    }
    let without_zeros = text.rsplit_once(['.', ',']).and_then(|(integer, fraction)| {
        let mark = text[integer.len()..].chars().next();
        let is_zero = !fraction.is_empty() && fraction.bytes().all(|digit| digit == b'0');
        let number = grouped(integer).filter(|_| is_zero && !integer.contains(mark.as_slice()))?;
        Some((number, mark))
    });
    match (grouped(text), without_zeros) {
        (Some(_), Some((_, mark))) if decimal_mark.is_none() || mark == decimal_mark => {
            Err(AMBIGUOUS)
        }
        (Some(_), None) if decimal_mark.is_some_and(|mark| text.contains(mark)) => Err(AMBIGUOUS),
        (Some(number), _) | (None, Some((number, _))) => Ok(number),
        (None, None) => Err(NOT_WHOLE),
    }
}

/// Digits, perhaps in threes with one kind of mark between them.
fn grouped(text: &str) -> Option<u32> {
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
        assert_eq!(whole("0.000", Some('.')), Ok(0));
    }

    #[test]
    fn a_doubtful_spelling_is_refused() {
        assert_eq!(whole("10.000", Some('.')), Err(AMBIGUOUS));
        assert_eq!(whole("10,000", None), Err(AMBIGUOUS));
        assert_eq!(whole("1.234", Some('.')), Err(AMBIGUOUS));
        assert_eq!(whole("1,23E+04", Some(',')), Err(ROUNDED));
        for text in ["3.5", "-1", "1,00,000", "12 34", "4294967296", "ten", "."] {
            assert_eq!(whole(text, Some('.')), Err(NOT_WHOLE), "{text}");
        }
    }
}
