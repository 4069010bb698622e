//! The ways in which people write positions and games, for problem files and the referee alike.

mod diagram;
mod fen;
mod pgn;
mod piece_list;
mod row;
mod setup;
mod words;

use itertools::{Itertools, put_back};

pub(super) use pgn::PgnGame;
pub(super) use piece_list::is_piece_on_square;
pub(super) use setup::{Setup, Unusable, piece_letter};
pub(crate) use words::{in_quotes, name};

use crate::endgame::Size;
use crate::input::{Line, raw_lines};

/// A part of a text.
pub(super) enum Item<'a> {
    Diagram(diagram::Diagram<'a>),
    /// A line that holds a position.
    Position(Line<'a>, Setup),
    Game(PgnGame<'a>),
    /// Any other line.
    Prose(Line<'a>),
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
            } else if let Some(setup) = fen::read(raw) {
                Item::Position(line, setup)
            } else if diagrams.add(line) {
                continue;
            } else {
                let list = piece_list::read(line, Size::STANDARD);
                list.map_or(Item::Prose(line), |setup| Item::Position(line, setup))
            });
            diagrams.finish();
        }
        diagrams.done.pop_front().map(Item::Diagram).or_else(|| waiting.take())
    })
}

/// The position on a line, as FEN, EPD or a list of pieces. Such a list is on a board of `size`,
/// unless it names its own.
pub(super) fn one_line(line: Line, size: Size) -> Option<Setup> {
    fen::read(line).or_else(|| piece_list::read(line.uncommented(), size))
}
