//! Games in Portable Game Notation: their tags, their main line, and its moves in algebraic notation.

use itertools::PutBack;

use super::diagram::is_row;
use super::position::{
    Flaw, Setup, Unusable, has_fen, name, offset, piece_letter, read_fen, string,
};
use crate::endgame::rules::Placement;
use crate::endgame::{Move, Piece, Size, Square};
use crate::input::{Line, is_dash, is_space};

/// One game, as far as it concerns this puzzle.
#[derive(Debug, Default)]
pub(super) struct PgnGame<'a> {
    pub line: usize,
    /// The main line, without numbers and comments. A bracket that is never closed comes last.
    pub moves: Vec<&'a str>,
    /// The line and the value of each tag in [`TAGS`].
    tags: [Option<(usize, String)>; 2],
}

const TAGS: [&str; 2] = ["Event", "FEN"];

/// Where in a game the reader is.
#[derive(Default)]
struct Context {
    in_comment: bool,
    open_variations: usize,
    in_movetext: bool,
    has_result: bool,
}

impl<'a> PgnGame<'a> {
    /// Reads the game whose first tag is on `line`, and leaves what follows it in `lines`.
    pub(super) fn read(line: usize, lines: &mut PutBack<impl Iterator<Item = Line<'a>>>) -> Self {
        let (mut game, mut context) = (Self { line, ..Self::default() }, Context::default());
        while let Some(line) = lines.next() {
            if let Some(text) = game.read_line(line, &mut context) {
                lines.put_back(Line { text, ..line });
                break;
            }
        }
        if context.in_comment {
            game.moves.push("{");
        }
        if context.open_variations > 0 {
            game.moves.push("(");
        }
        game
    }

    /// Returns the rest of the line if the game ends before the line does.
    fn read_line(&mut self, line: Line<'a>, context: &mut Context) -> Option<&'a str> {
        let mut text = line.text;
        if context.in_comment {
            // A comment that lacks its end must not swallow the games below.
            if tag(text).is_some_and(|(name, ..)| known(name).is_some()) {
                return Some(text);
            }
        } else if text.starts_with(['%', '#']) {
            return None;
        } else if is_other_notation(line) {
            return Some(text);
        }
        loop {
            if context.in_comment {
                text = text.split_once('}')?.1;
                context.in_comment = false;
            }
            text = text.trim_start_matches(is_space);
            if let Some((name, value, rest)) = tag(text) {
                let slot = known(name).map(|index| &mut self.tags[index]);
                if context.in_movetext || slot.as_ref().is_some_and(|slot| slot.is_some()) {
                    return Some(text);
                } else if let Some(slot) = slot {
                    *slot = Some((line.number, value));
                }
                text = rest;
                continue;
            }
            let (token, rest) = token(text)?;
            match token {
                ";" => return None,
                "{" => context.in_comment = true,
                _ if context.has_result => return Some(text),
                "(" => context.open_variations += 1,
                ")" if context.open_variations > 0 => context.open_variations -= 1,
                _ if context.open_variations > 0 => {}
                _ => {
                    context.in_movetext = true;
                    context.has_result = is_result(token);
                    self.moves.extend(without_number(token));
                }
            }
            text = rest;
        }
    }

    /// The start, named by the `Event` tag.
    pub(super) fn start(&self) -> Setup {
        let [event, fen] = &self.tags;
        let setup = if let Some((number, text)) = fen {
            let boardless = || Setup::flawed(*number, Flaw::new("has a FEN tag without a board"));
            read_fen(Line { number: *number, text }).unwrap_or_else(boardless)
        } else {
            let text = "has no FEN tag, so it starts with all pieces";
            Setup::flawed(self.line, Flaw::unusable(Unusable::Material, text))
        };
        setup.named(event.as_ref().and_then(|(_, event)| name(event)).filter(|name| name != "?"))
    }
}

pub(super) fn starts_with_tag(text: &str) -> bool {
    tag(text).is_some()
}

/// Two lines of `text` as one, if a tag starts on the first and ends on the second.
pub(super) fn unwrapped<'a>(text: &'a str, first: Line, second: Line) -> Option<Line<'a>> {
    let is_open = first.text.starts_with('[') && !first.text.contains(']');
    let both = || &text[offset(first.text, text)..offset(second.text, text) + second.text.len()];
    let is_wrapped = is_open && second.text.ends_with(']') && !second.text.starts_with('[');
    is_wrapped.then(|| Line { number: first.number, text: both() })
}

/// The name and the value of the tag that `text` starts with, and the text after it.
fn tag(text: &str) -> Option<(&str, String, &str)> {
    let text = text.strip_prefix('[')?.trim_start_matches(is_space);
    let (name, text) = text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
    let (value, rest) = string(text.trim_start_matches(is_space)).filter(|_| !name.is_empty())?;
    Some((name, value, rest.split_once(']').map_or("", |(_, rest)| rest)))
}

fn known(tag: &str) -> Option<usize> {
    TAGS.iter().position(|known| known.eq_ignore_ascii_case(tag))
}

/// A game that lacks its result ends where a diagram or a FEN begins.
fn is_other_notation(line: Line) -> bool {
    let text = line.text.split(['{', ';', '[']).next().unwrap_or_default();
    is_row(Line { text, ..line }) || has_fen(Line { text, ..line })
}

/// The first bracket or word of `text`, and the rest.
fn token(text: &str) -> Option<(&str, &str)> {
    let first = text.chars().next()?;
    let is_delimiter = |c| is_space(c) || "{};()[$".contains(c);
    let rest = &text[first.len_utf8()..];
    let more =
        if "{};()".contains(first) { 0 } else { rest.find(is_delimiter).unwrap_or(rest.len()) };
    Some(text.split_at(first.len_utf8() + more))
}

fn is_result(token: &str) -> bool {
    let scores = token.split_once(is_dash);
    token == "*" || matches!(scores, Some(("1", "0") | ("0", "1") | ("1/2", "1/2") | ("½", "½")))
}

/// The move in a word such as `3.Rh8#`. Numbers, results and annotations have no letter.
fn without_number(word: &str) -> Option<&str> {
    let text = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '…');
    text.contains(char::is_alphabetic).then_some(text)
}

/// A move in algebraic notation, short or long: `Rh8#`, `Kxb7`, `Rh7-h8` or `h7h8`.
pub(super) struct Algebraic<'a> {
    size: Size,
    piece: Option<Piece>,
    /// The square that it leaves, or that square's file or rank, or nothing.
    from: &'a str,
    pub to: Square,
}

impl<'a> Algebraic<'a> {
    pub(super) fn read(word: &'a str, size: Size) -> Option<Self> {
        let word = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        let (before, to) = word.split_at(word.rfind(|c: char| c.is_ascii_alphabetic())?);
        let before = before.trim_end_matches(|c| matches!(c, 'x' | 'X' | ':') || is_dash(c));
        let mut rest = before.chars();
        let (piece, from) = match rest.next().and_then(piece_letter) {
            _ if Square::from_name(before, size).is_some() && !before.starts_with(['K', 'R']) => {
                (None, before)
            }
            Some('K' | 'k') => (Some(Piece::King), rest.as_str()),
            Some('R' | 'r') => (Some(Piece::Rook), rest.as_str()),
            _ => return None,
        };
        Some(Self { size, piece, from, to: Square::from_name(to, size)? })
    }

    /// The move, legal or not, if White has a piece on `board` that it can mean.
    pub(super) fn by_white(&self, board: Placement) -> Option<Move> {
        let pieces = [(Piece::King, board.white_king), (Piece::Rook, board.rook)];
        let (piece, _) = pieces.into_iter().find(|&(piece, square)| self.is_by(piece, square))?;
        Some(Move { piece, to: self.to })
    }

    pub(super) fn is_by_black(&self, board: Placement) -> bool {
        self.is_by(Piece::King, board.black_king)
    }

    fn is_by(&self, piece: Piece, square: Square) -> bool {
        let name = square.name(self.size);
        let (file, rank) = name.split_at(1);
        self.piece.is_none_or(|named| named == piece)
            && ["", file, rank, &name].iter().any(|hint| hint.eq_ignore_ascii_case(self.from))
    }
}

/// Whether `word` is a move like the German `Tc7`. Such a game is not read at all, since an
/// English letter may mean another piece in it: R is the king in French.
pub(super) fn is_foreign(word: &str, size: Size) -> bool {
    let rest = word.strip_prefix(|c: char| c.is_uppercase() && piece_letter(c).is_none());
    Algebraic::read(word, size).is_none()
        && rest.is_some_and(|rest| Algebraic::read(&format!("R{rest}"), size).is_some())
}
