//! Tells the notations in a text apart, for problem files and the referee alike.

use itertools::{Itertools, PutBack, put_back};

use super::diagram::{Diagram, Gatherer, log_prefix, unlogged};
use super::pgn::{PgnGame, starts_with_tag, unwrapped};
pub(crate) use super::position::in_quotes;
use super::position::{Setup, read_fen, read_piece_list};
use crate::endgame::Size;
use crate::input::{Line, raw_lines};

/// A part of a text.
pub(super) enum Item<'a> {
    Diagram(Diagram<'a>),
    /// A line that holds a position.
    Position(Line<'a>, Setup),
    Game(PgnGame<'a>),
    /// Any other line.
    Prose(Line<'a>),
}

/// The parts of `text`, without its comments, a logger's prefixes and the frames of its diagrams.
pub(super) fn items(text: &str) -> impl Iterator<Item = Item<'_>> {
    let prefix = log_prefix(text);
    let lines = raw_lines(text)
        .map(move |line| Line { text: unlogged(prefix, line.text), ..line })
        .coalesce(|first, second| unwrapped(text, first, second).ok_or((first, second)));
    Items { lines: put_back(lines), diagrams: Gatherer::default(), waiting: None }
}

struct Items<'a, I: Iterator> {
    lines: PutBack<I>,
    diagrams: Gatherer<'a>,
    /// The item that has ended the latest diagrams, and comes after them.
    waiting: Option<Item<'a>>,
}

impl<'a, I: Iterator<Item = Line<'a>>> Items<'a, I> {
    /// The item that starts on `raw`, unless that line is part of a diagram.
    fn read(&mut self, raw: Line<'a>) -> Option<Item<'a>> {
        let line = raw.uncommented();
        if starts_with_tag(raw.text) {
            self.lines.put_back(raw);
            Some(Item::Game(PgnGame::read(raw.number, &mut self.lines)))
        } else if let Some(setup) = read_fen(raw) {
            Some(Item::Position(line, setup))
        } else if self.diagrams.add(line) {
            None
        } else if let Some(setup) = read_piece_list(line, Size::STANDARD) {
            Some(Item::Position(line, setup))
        } else {
            Some(Item::Prose(line))
        }
    }
}

impl<'a, I: Iterator<Item = Line<'a>>> Iterator for Items<'a, I> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        while self.diagrams.done.is_empty() && self.waiting.is_none() {
            let Some(line) = self.lines.next() else {
                self.diagrams.finish();
                break;
            };
            self.waiting = self.read(line);
            if self.waiting.is_some() {
                self.diagrams.finish();
            }
        }
        self.diagrams.done.pop_front().map(Item::Diagram).or_else(|| self.waiting.take())
    }
}
