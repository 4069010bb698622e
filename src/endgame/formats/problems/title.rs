//! Lines of prose that say too much to be passed over as a title.

use crate::endgame::formats::notation::is_piece_on_square;
use crate::input::Line;

/// No title is longer.
const MOST_WORDS: usize = 50;

/// Why `line` is no title, in words that follow a quotation of it.
pub(super) fn objection(line: Line) -> Option<&'static str> {
    if is_setting(line) {
        Some("is a setting, and a problem file holds only positions; make it a comment with #")
    } else if words(line.text).nth(1).is_some() && words(line.text).all(is_piece_on_square) {
        Some("is not a whole position; expected three pieces, as in Ke6 Rh7 ka8")
    } else {
        None
    }
}

/// Whether `line` tries to set the rules, the budget or the side to move.
pub(super) fn is_setting(line: Line) -> bool {
    let text = line.text.to_lowercase();
    let words: Vec<_> = words(&text).collect();
    let is_whole = match words[..] {
        ["perfect" | "scripted", "defender"] | [.., "move" | "turn" | "side", "black"] => true,
        ["size" | "budget", number, ..] => number.starts_with(|c: char| c.is_ascii_digit()),
        _ => false,
    };
    let starts_one = |from: usize| {
        matches!(
            words[from..],
            ["black", "to", "move" | "play", ..]
                | ["defender", "perfect" | "scripted", ..]
                | ["origin", "top" | "bottom", ..]
        )
    };
    is_whole || (0..words.len()).any(starts_one)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(MOST_WORDS)
}
