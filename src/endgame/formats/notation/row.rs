//! The lines of a diagram: its rows, and the frame that may stand round them.

use itertools::Itertools;

use super::is_separator;
use super::setup::piece_letter;
use crate::input::{Line, Token, is_dash, is_space};

/// No board is nearly so wide, and a line can be as long as its file.
const MOST_CELLS: usize = 1000;
const BARS: [char; 3] = ['|', '│', '║'];

/// A line that shows one row of a board.
#[derive(Debug)]
pub(crate) struct Row<'a> {
    pub line: usize,
    pub(super) cells: Vec<(&'a str, Content)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Empty,
    /// By its letter in FEN.
    Piece(char),
    Unknown,
}

impl Content {
    fn of(cell: &str) -> Self {
        let piece = match Token::of(cell) {
            Token::Empty => return Self::Empty,
            Token::Letters([b'W', kind]) => piece_letter(kind.into()),
            Token::Letters([b'B', kind]) => piece_letter(kind.to_ascii_lowercase().into()),
            _ if matches!(cell, "_" | "__" | "·" | "⭘") => return Self::Empty,
            _ => cell.chars().exactly_one().ok().and_then(piece_letter),
        };
        piece.map_or(Self::Unknown, Self::Piece)
    }
}

impl<'a> Row<'a> {
    /// Most cells of a row are squares. One with a misprint is thus still a row, and not a name.
    pub(super) fn of(line: Line<'a>) -> Option<Self> {
        let cells = cells(line.text);
        let count = |wanted| cells.iter().filter(|(_, content)| *content == wanted).count();
        let is_row = match (cells.len(), count(Content::Empty), count(Content::Unknown)) {
            (4.., _, 0) | (3, 1.., 0) => true,
            (width @ 4.., 1.., unknown) => 2 * unknown < width,
            _ => false,
        };
        is_row.then_some(Self { line: line.number, cells })
    }

    pub(crate) const fn width(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn has_piece(&self) -> bool {
        self.pieces().next().is_some()
    }

    pub(crate) fn has_king(&self) -> bool {
        self.cells.iter().any(|(_, content)| matches!(content, Content::Piece('K' | 'k')))
    }

    /// Whether it spells a piece as the course does: `WK` rather than `K`.
    pub(crate) fn has_two_letter_piece(&self) -> bool {
        self.pieces().any(|cell| cell.len() == 2)
    }

    fn pieces(&self) -> impl Iterator<Item = &'a str> {
        let pieces = self.cells.iter().filter(|(_, content)| matches!(content, Content::Piece(_)));
        pieces.map(|&(cell, _)| cell)
    }
}

/// What stands between bars, or else between spaces, without the number of the rank.
fn cells(text: &str) -> Vec<(&str, Content)> {
    let is_boxed = text.matches(BARS).nth(2).is_some();
    let is_between = |c| is_separator(c) || BARS.contains(&c);
    let mut cells: Vec<_> = if is_boxed {
        text.split(BARS).map(|cell| cell.trim_matches(is_space)).take(MOST_CELLS).collect()
    } else {
        text.split(is_between).filter(|cell| !cell.is_empty()).take(MOST_CELLS).collect()
    };
    let is_margin = |cell: &&str| cell.bytes().all(|byte| byte.is_ascii_digit());
    cells.pop_if(|cell| is_margin(cell));
    if cells.first().is_some_and(is_margin) {
        cells.remove(0);
    }
    // `......k.` has no spaces. Hyphens cannot be read so, since they also make rules.
    if let [word] = cells[..]
        && (4..MOST_CELLS).contains(&word.len())
        && 2 * word.matches('.').count() >= word.chars().count()
    {
        cells = word.split_inclusive(|_| true).collect();
    }
    cells.into_iter().map(|cell| (cell, Content::of(cell))).collect()
}

/// Whether `line` is a rule, or names the columns.
pub(super) fn is_frame(line: Line) -> bool {
    let draws = |c| is_dash(c) || is_space(c) || matches!(c, '+' | '=' | '|' | '_' | '─'..='╿');
    let numbers = || (1..).map(|number: u32| number.to_string());
    (line.text.chars().nth(3).is_some() && line.text.chars().all(draws))
        || is_legend(legend(line), files())
        || is_legend(legend(line), numbers())
}

/// Whether `line` names the columns as Black sees them.
pub(crate) fn is_reversed_legend(line: Line) -> bool {
    is_legend(legend(line).rev(), files())
}

fn legend(line: Line<'_>) -> impl DoubleEndedIterator<Item = &str> + Clone {
    line.text.split(|c| is_space(c) || BARS.contains(&c)).filter(|word| !word.is_empty())
}

fn files() -> impl Iterator<Item = String> {
    ('a'..).map(String::from)
}

fn is_legend<'a>(
    words: impl Iterator<Item = &'a str> + Clone,
    names: impl Iterator<Item = String>,
) -> bool {
    words.clone().nth(3).is_some() && words.zip(names).all(|(a, b)| a.eq_ignore_ascii_case(&b))
}
