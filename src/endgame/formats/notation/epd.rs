//! A line with a FEN: a label may stand before it, and the operations of EPD after it.

use super::{Flaw, Named, fen, is_separator, label, name, string};
use crate::input::{Line, is_space, starts_comment};

/// A part of the text after the board.
enum Part<'a> {
    Word(&'a str),
    String(String),
    Semicolon,
}

impl<'a> Part<'a> {
    const fn word(&self) -> Option<&'a str> {
        if let Self::Word(word) = *self { Some(word) } else { None }
    }
}

/// `line` still has its comment, since a `#` between quotes starts none.
pub(super) fn read(line: Line) -> Option<Named> {
    let (before, board, after) = split_at_board(line)?;
    let words = |parts: &mut dyn Iterator<Item = _>| -> Vec<&str> {
        let words = parts.map_while(|part: Part| part.word()).take(3);
        words.flat_map(|word| word.split(is_separator)).filter(|word| !word.is_empty()).collect()
    };
    let fields = words(&mut parts(after)).into_iter().take_while(|&field| field != "id");
    let mut setup = fen::read(line.number, board, fields);

    let mut rest = parts(after);
    let mut before_id = rest.by_ref().take_while(|part| part.word() != Some("id"));
    if before_id.any(|part| part.word().is_some_and(|word| word.split(',').any(fen::is_board))) {
        setup.note(Flaw::new("is followed by another position; put each on a line of its own"));
    }
    Some(Named { name: operand(rest).or_else(|| label(before)), setup })
}

/// The first board outside a comment, with the text on either side.
pub(super) fn split_at_board(line: Line<'_>) -> Option<(&str, &str, &str)> {
    let visible = line.text.contains('/').then(|| line.uncommented().text)?;
    let board = visible.split(is_separator).find(|word| fen::is_board(word))?;
    let (before, after) = line.text.split_once(board)?;
    Some((before, board, after))
}

fn parts(mut text: &str) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || {
        let start = text.trim_start_matches(is_space);
        if start.is_empty() || (start.len() < text.len() && starts_comment(start)) {
            return None;
        }
        let part;
        (part, text) = if let Some(rest) = start.strip_prefix(';') {
            (Part::Semicolon, rest)
        } else if let Some((string, rest)) = string(start) {
            (Part::String(string), rest)
        } else {
            let end = start.find(|c| is_space(c) || matches!(c, ';' | '"' | '“'));
            let (word, rest) = start.split_at(end.unwrap_or(start.len()));
            (Part::Word(word), rest)
        };
        Some(part)
    })
}

/// The text of an operation: its string, or else its words.
fn operand<'a>(parts: impl Iterator<Item = Part<'a>>) -> Option<String> {
    // A spreadsheet doubles the quotes, which leaves an empty string before the words.
    let mut parts =
        parts.skip_while(|part| matches!(part, Part::String(string) if string.is_empty()));
    match parts.next()? {
        Part::String(string) => name(&string),
        Part::Word(first) => {
            let words = std::iter::once(first).chain(parts.map_while(|part| part.word()));
            Some(itertools::join(words, " "))
        }
        Part::Semicolon => None,
    }
}
