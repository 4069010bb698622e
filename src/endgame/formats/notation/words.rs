//! The words, names and strings that stand round a position.

use crate::input::{Line, is_dash, is_space};

/// Whether `c` may stand between a label and a position, or between the parts of one.
#[inline]
fn is_separator(c: char) -> bool {
    let is_quote = matches!(c, '"' | '“' | '”' | '\'' | '`' | '(' | ')' | '[' | ']');
    is_quote || matches!(c, ',' | ';' | ':' | '=' | '|' | '│' | '║') || is_space(c)
}

/// What stands between separators.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Where in `text` its slice `part` starts.
pub(super) fn offset(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The name in the text before a position. Words that only announce a FEN are no part of it.
pub(super) fn label(before: &str) -> Option<String> {
    let is_filler = |c| is_separator(c) && !"()[]'".contains(c) || is_dash(c);
    let announces = |word: &str| {
        let word = word.trim_matches(is_separator);
        ["fen", "epd", "setboard"].iter().any(|known| word.eq_ignore_ascii_case(known))
    };
    let before = before.trim_end_matches(|c| is_filler(c) || "(['".contains(c));
    let before = match before.rsplit_once(is_space).unwrap_or(("", before)) {
        (rest, last) if announces(last) && rest == "position" => "",
        (rest, last) if announces(last) => rest,
        _ => before,
    };
    name(before.trim_matches(is_filler).trim_end_matches('.'))
}

/// `text` with single spaces between its words, if it has any.
pub(crate) fn name(text: &str) -> Option<String> {
    let name = itertools::join(Line { number: 0, text }.words(), " ");
    (!name.is_empty()).then_some(name)
}

/// A string of EPD or PGN, from its opening quote, and the text after it.
/// One that is never closed ends with the line.
pub(super) fn string(text: &str) -> Option<(String, &str)> {
    let closing = match text.chars().next()? {
        '"' => &['"'][..],
        '“' | '„' | '”' => &['"', '”', '“'],
        _ => return None,
    };
    let mut rest = text.chars();
    rest.next();
    let mut string = String::new();
    while let Some(c) = rest.next() {
        match c {
            '\\' if rest.as_str().starts_with(['"', '\\']) => string.extend(rest.next()),
            _ if closing.contains(&c) => break,
            _ => string.push(c),
        }
    }
    Some((string, rest.as_str()))
}

/// `text` as a string of EPD or PGN.
pub(crate) fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
