//! A line with a position in Forsyth-Edwards Notation. A label may stand before it, and the
//! operations of EPD after it. Other boards than 8×8 have as many ranks as they need.

use std::fmt::Write;

use super::setup::{Flaw, OWN_PIECES, Setup, Unusable};
use super::words::{label, name, offset, string, words};
use crate::endgame::{Position, Size};
use crate::input::{Line, is_space, quoted, starts_comment};

/// For pieces as short as ranks, `split` is much faster with a set of characters than with one.
const SLASH: [char; 1] = ['/'];

impl Position {
    /// The position in FEN, such as `k7/7R/4K3/8/8/8/8/8 w - - 0 1`.
    #[must_use]
    pub fn fen(self) -> String {
        let squares = [self.white_king(), self.rook(), self.black_king()];
        let mut fen = String::new();
        let mut empty = 0;
        for square in self.size().squares() {
            let piece = squares.iter().position(|&s| s == square).map(|piece| OWN_PIECES[piece]);
            let ends_rank = square.x() == self.size().get();
            empty += u8::from(piece.is_none());
            if empty > 0 && (piece.is_some() || ends_rank) {
                let _ = write!(fen, "{}", std::mem::take(&mut empty));
            }
            fen.extend(piece);
            fen.extend((ends_rank && square.y() < self.size().get()).then_some('/'));
        }
        fen + " w - - 0 1"
    }
}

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
pub(super) fn read(line: Line) -> Option<Setup> {
    let (before, board, after) = split_at_board(line)?;
    let fields = parts(after).map_while(|part| part.word()).take(3).flat_map(words);
    let mut setup = read_fields(line.number, board, fields.take_while(|&field| field != "id"));

    let mut rest = parts(after);
    let mut before_id = rest.by_ref().take_while(|part| part.word() != Some("id"));
    if before_id.any(|part| part.word().is_some_and(|word| word.split([',']).any(is_board))) {
        setup.note(Flaw::new("is followed by another position; put each on a line of its own"));
    }
    Some(setup.named(operand(rest).or_else(|| label(before))))
}

pub(super) fn has_fen(line: Line) -> bool {
    split_at_board(line).is_some()
}

/// The first board outside a comment, with the text on either side.
fn split_at_board(line: Line<'_>) -> Option<(&str, &str, &str)> {
    let visible = line.text.contains('/').then(|| line.uncommented().text)?;
    let board = words(visible).find(|word| is_board(word))?;
    let (before, rest) = line.text.split_at(offset(board, line.text));
    Some((before, board, &rest[board.len()..]))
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

/// Whether `word` is meant as the first field, misprints and all. A date has too few slashes, and
/// most parts of a path or a web address are no ranks.
fn is_board(word: &str) -> bool {
    let is_rank =
        |rank: &&str| !rank.is_empty() && rank.chars().all(|c| c.is_ascii_digit() || is_piece(c));
    let ranks = word.split(SLASH).count();
    ranks >= usize::from(Size::MIN.get())
        && 2 * word.split(SLASH).filter(is_rank).count() >= ranks
        && word.contains(|c: char| c.is_ascii_digit())
        && (word.contains(['K', 'k']) || ranks >= usize::from(Size::STANDARD.get()))
}

/// What the `board` and the `fields` after it say. The side to move may be left out.
fn read_fields<'a>(line: usize, board: &str, mut fields: impl Iterator<Item = &'a str>) -> Setup {
    let ranks = board.split(SLASH).count();
    let mut setup = match Size::new(ranks) {
        Ok(size) => Setup::new(line, size),
        Err(invalid) => {
            return Setup::flawed(line, Flaw::new(format!("has {ranks} ranks: {invalid}")));
        }
    };
    for (row, rank) in board.split(SLASH).enumerate() {
        match read_rank(rank, row, &mut setup) {
            Ok(width) if width == ranks => {}
            Ok(width) => setup.note(Flaw::new(format!(
                "rank {} has {width} squares, expected {ranks}",
                ranks - row
            ))),
            Err(other) => setup.note(Flaw::new(format!(
                "has {}, which is not a piece in FEN",
                quoted(&other.to_string())
            ))),
        }
    }
    match fields.next() {
        None | Some("w" | "W") => {}
        Some("b" | "B") => setup.note(Flaw::unusable(
            Unusable::BlackToMove,
            "has Black to move; problems start with White to move (w)",
        )),
        Some(other) => {
            setup.note(Flaw::new(format!("has {} as the side to move, expected w", quoted(other))));
        }
    }
    if fields.next().is_some_and(is_castling) {
        setup.note(Flaw::unusable(
            Unusable::Castling,
            "allows castling, which this game does not have; write - instead",
        ));
    }
    setup
}

const fn is_piece(letter: char) -> bool {
    matches!(letter.to_ascii_lowercase(), 'k' | 'q' | 'r' | 'b' | 'n' | 'p')
}

/// Shredder-FEN and X-FEN name the rook's file. Its lower case is for black rooks, which are
/// refused anyway, and would also match opcodes such as `ce`.
fn is_castling(field: &str) -> bool {
    field.chars().all(|c| matches!(c, 'K' | 'Q' | 'k' | 'q' | 'A'..='H'))
}

/// Adds the pieces of one rank. Returns its number of squares, or a letter that is no piece.
fn read_rank(rank: &str, row: usize, setup: &mut Setup) -> Result<usize, char> {
    let (mut width, mut empty) = (0_usize, 0_usize);
    for letter in rank.chars().take(2 * usize::from(Size::MAX.get())) {
        if let Some(digit) = letter.to_digit(10) {
            empty = (empty * 10 + digit as usize).min(9999);
        } else if is_piece(letter) {
            width += std::mem::take(&mut empty);
            setup.add(letter, width, row);
            width += 1;
        } else {
            return Err(letter);
        }
    }
    Ok(width + empty)
}
