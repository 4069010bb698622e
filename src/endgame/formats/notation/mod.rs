//! The ways in which people write positions and games, for problem files and the referee alike.

mod diagram;
mod fen;
mod pgn;
mod piece_list;
mod row;
mod setup;

use itertools::{Itertools, put_back};

pub(super) use pgn::PgnGame;
pub(super) use piece_list::is_piece_on_square;
pub(super) use setup::{Flaw, Setup, Unusable, piece_letter};

use crate::endgame::Size;
use crate::input::{Line, is_dash, is_space, raw_lines};

/// A part of a text.
pub(super) enum Item<'a> {
    Diagram(diagram::Diagram<'a>),
    /// A line that holds a position.
    Position(Line<'a>, Named),
    Game(PgnGame<'a>),
    /// Any other line.
    Prose(Line<'a>),
}

/// A position with the name that its own text gives it, if any.
pub(super) struct Named {
    pub name: Option<String>,
    pub setup: Setup,
}

/// The parts of `text`, without its comments, a logger's prefixes and the frames of its diagrams.
pub(super) fn items(text: &str) -> impl Iterator<Item = Item<'_>> {
    let prefix = row::log_prefix(text);
    let lines =
        raw_lines(text).map(move |line| Line { text: row::unlogged(prefix, line.text), ..line });
    let mut lines = put_back(lines.coalesce(|a, b| pgn::unwrapped(text, a, b).ok_or((a, b))));
    let (mut diagrams, mut waiting) = (diagram::Gatherer::default(), None);
    std::iter::from_fn(move || {
        while diagrams.done.is_empty() && waiting.is_none() {
            let Some(raw) = lines.next() else {
                diagrams.finish();
                break;
            };
            let line = raw.uncommented();
            waiting = Some(if pgn::starts_with_tag(raw.text) {
                lines.put_back(raw);
                Item::Game(PgnGame::read(raw.number, &mut lines))
            } else if let Some(named) = fen::read(raw) {
                Item::Position(line, named)
            } else if diagrams.add(line) {
                continue;
            } else {
                let list = piece_list::read(line, Size::STANDARD);
                list.map_or(Item::Prose(line), |named| Item::Position(line, named))
            });
            diagrams.finish();
        }
        diagrams.done.pop_front().map(Item::Diagram).or_else(|| waiting.take())
    })
}

/// The position on a line, as FEN, EPD or a list of pieces. Such a list is on a board of `size`,
/// unless it names its own.
pub(super) fn one_line(line: Line, size: Size) -> Option<Named> {
    fen::read(line).or_else(|| piece_list::read(line.uncommented(), size))
}

pub(super) fn has_fen(line: Line) -> bool {
    fen::split_at_board(line).is_some()
}

/// Whether `c` may stand between a label and a position, or between the parts of one.
#[inline]
fn is_separator(c: char) -> bool {
    let is_quote = matches!(c, '"' | '“' | '”' | '\'' | '`' | '(' | ')' | '[' | ']');
    is_quote || matches!(c, ',' | ';' | ':' | '=' | '|' | '│' | '║') || is_space(c)
}

/// What stands between separators.
fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Where in `text` its slice `part` starts.
fn offset(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The name in the text before a position. Words that only announce a FEN are no part of it.
fn label(before: &str) -> Option<String> {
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
pub(super) fn name(text: &str) -> Option<String> {
    let name = itertools::join(Line { number: 0, text }.words(), " ");
    (!name.is_empty()).then_some(name)
}

/// A string of EPD or PGN, from its opening quote, and the text after it.
/// One that is never closed ends with the line.
fn string(text: &str) -> Option<(String, &str)> {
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
