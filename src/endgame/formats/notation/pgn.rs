//! Games in Portable Game Notation: their tags, and the moves of their main line.

use itertools::PutBack;

use super::fen::{self, has_fen};
use super::row::Row;
use super::setup::{Flaw, Setup, Unusable};
use super::words::{name, offset, string};
use crate::input::{Line, is_dash, is_space};

/// One game, as far as it concerns this puzzle.
#[derive(Debug, Default)]
pub(crate) struct PgnGame<'a> {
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
        game.moves.extend(context.in_comment.then_some("{"));
        game.moves.extend((context.open_variations > 0).then_some("("));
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
    pub(crate) fn start(&self) -> Setup {
        let [event, fen] = &self.tags;
        let setup = if let Some((number, text)) = fen {
            let boardless = || Setup::flawed(*number, Flaw::new("has a FEN tag without a board"));
            fen::read(Line { number: *number, text }).unwrap_or_else(boardless)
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
    Row::of(Line { text, ..line }).is_some() || has_fen(Line { text, ..line })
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
