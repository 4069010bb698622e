//! The lines of a diagram: its rows, the frame round them, and a logger's text before them.

use std::iter::once;

use itertools::Itertools;

use super::is_separator;
use super::setup::piece_letter;
use crate::input::{Line, Token, is_dash, is_space, lines};

/// No board is nearly so wide, and a line can be as long as its file.
const MOST_CELLS: usize = 1000;
const BARS: [char; 3] = ['|', '│', '║'];

/// A line that shows one row of a board.
#[derive(Debug)]
pub(super) struct Row<'a> {
    pub line: usize,
    /// The number in its margin.
    pub label: Option<usize>,
    pub is_boxed: bool,
    pub cells: Vec<(&'a str, Content)>,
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
    /// The cells stand between bars, or else between spaces. Most of them are squares, so that a
    /// row with a misprint is still a row, and not a name.
    pub(super) fn of(Line { number, text }: Line<'a>) -> Option<Self> {
        let is_boxed = text.matches(BARS).nth(2).is_some();
        let is_between = |c| BARS.contains(&c) || (!is_boxed && is_separator(c));
        let words = text.split(is_between).filter(|word| is_boxed || !word.is_empty());
        let read = |word: &'a str| (word, Content::of(word));
        let mut cells =
            words.take(MOST_CELLS).map(|word| read(word.trim_matches(is_space))).collect_vec();

        let is_margin = |(cell, _): &(&str, _)| cell.bytes().all(|byte| byte.is_ascii_digit());
        let right = cells.pop_if(|cell| is_margin(cell));
        let left = cells.first().is_some_and(is_margin).then(|| cells.remove(0));
        let label = left.into_iter().chain(right).find_map(|(cell, _)| cell.parse().ok());
        // `......k.` has no spaces. Hyphens cannot be read so, since they also make rules.
        if let [(word, _)] = cells[..]
            && (4..MOST_CELLS).contains(&word.len())
            && 2 * word.matches('.').count() >= word.chars().count()
        {
            cells = word.split_inclusive(|_| true).map(read).collect();
        }
        let row = Self { line: number, label, is_boxed, cells };
        match (row.width(), row.count(Content::Empty), row.count(Content::Unknown)) {
            (4.., _, 0) | (3, 1.., 0) => Some(row),
            (width @ 4.., 1.., unknown) if 2 * unknown < width => Some(row),
            _ => None,
        }
    }

    pub(super) const fn width(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn count(&self, wanted: Content) -> usize {
        self.cells.iter().filter(|(_, content)| *content == wanted).count()
    }

    pub(super) fn hyphens(&self) -> usize {
        self.cells.iter().filter(|(cell, _)| *cell == "-").count()
    }

    /// The pieces as they are spelt.
    pub(super) fn pieces(&self) -> impl Iterator<Item = &'a str> {
        let pieces = self.cells.iter().filter(|(_, content)| matches!(content, Content::Piece(_)));
        pieces.map(|&(cell, _)| cell)
    }
}

/// Whether `line` only draws a line.
pub(super) fn is_rule(line: Line) -> bool {
    let draws = |c| is_dash(c) || is_space(c) || matches!(c, '+' | '=' | '|' | '_' | '─'..='╿');
    line.text.chars().nth(3).is_some() && line.text.chars().all(draws)
}

/// A line that names the columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Legend {
    /// Letters name the files of chess, and numbers count `x`.
    pub is_lettered: bool,
    pub is_reversed: bool,
}

impl Legend {
    const FILES: &str = "abcdefghijklmnopqrstuvwxyz";
    const NUMBERS: &str = "01234567891011121314151617181920212223242526";

    pub(super) fn of(line: Line) -> Option<Self> {
        let words = line.text.split(|c| is_space(c) || c == '+' || BARS.contains(&c));
        let mut labels = words.filter(|word| !word.is_empty()).take(MOST_CELLS).collect_vec();
        // `abcdefgh` has no spaces, but `ABCD` is a name and `123456` a count.
        if let [word] = labels[..]
            && word.len() > 5
            && word.chars().all(char::is_alphabetic)
        {
            labels = word.split_inclusive(|_| true).take(MOST_CELLS).collect();
        }
        [false, true].into_iter().find_map(|is_reversed| {
            let joined = (labels.len() >= 4).then(|| labels.concat().to_ascii_lowercase())?;
            labels.reverse();
            let is_lettered = Self::FILES.starts_with(&joined);
            let counts =
                [Self::NUMBERS, &Self::NUMBERS[1..]].iter().any(|all| all.starts_with(&joined));
            (is_lettered || counts).then_some(Self { is_lettered, is_reversed })
        })
    }
}

/// What a logger has put before the lines of `text`, such as `10:15:00 INFO `: all that stands
/// before the first row which has another as wide below it.
pub(super) fn log_prefix(text: &str) -> &str {
    // A logger's own dash is no square, unless other squares are hyphens too.
    let is_clean = |row: &Row| row.count(Content::Unknown) == 0 && row.hyphens() != 1;
    let width = |text| Row::of(Line { number: 0, text }).filter(is_clean).map(|row| row.width());
    let top = lines(text).take(200).map(|line| line.text).filter(|line| line.len() < MOST_CELLS);
    let prefix = top.tuple_windows().find_map(|(first, second, third)| {
        let ends = first.match_indices([' ', '\t', ':']).map(|(at, _)| at + 1);
        // A time is not cut at its colon, or its seconds would pass for a rank.
        let is_digit = |at: usize| first.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        let ends = ends.filter(|&at| {
            !(first[..at].ends_with(':') && at > 1 && is_digit(at - 2) && is_digit(at))
        });
        let (at, found) = once(0).chain(ends).find_map(|at| Some((at, width(&first[at..])?)))?;
        let is_alike = |line| width(unlogged(&first[..at], line)) == Some(found);
        (is_alike(second) || is_alike(third)).then_some(&first[..at])
    });
    prefix.unwrap_or_default().trim_end()
}

/// `line` without `prefix`, whose numbers may be any.
pub(super) fn unlogged<'a>(prefix: &str, line: &'a str) -> &'a str {
    let skip = |rest: &'a str, c: char| match c {
        '0'..='9' => Some(rest.trim_start_matches(|c: char| c.is_ascii_digit())),
        ' ' => Some(rest.trim_start()),
        _ => rest.strip_prefix(c),
    };
    prefix.chars().try_fold(line, skip).map_or(line, str::trim_start)
}
