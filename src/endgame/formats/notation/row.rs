//! The lines of a diagram: its rows, the frame round them, and a logger's text before them.

use std::iter::once;

use arrayvec::ArrayVec;
use itertools::Itertools;

use super::setup::piece_letter;
use super::words::words;
use crate::input::{Line, Token, is_dash, is_space, lines};

/// No board is nearly so wide, and a line can be as long as its file.
const MOST_CELLS: usize = 200;
const BARS: [char; 3] = ['|', '│', '║'];

/// A line that shows one row of a board.
pub(super) struct Row<'a> {
    pub line: usize,
    /// The number in its margin.
    pub label: Option<usize>,
    pub is_boxed: bool,
    pub width: usize,
    /// The squares that are a single `-`.
    pub hyphens: usize,
    pub marks: Vec<Mark<'a>>,
}

/// What stands in a square that is not empty.
pub(super) struct Mark<'a> {
    pub column: usize,
    pub text: &'a str,
    /// By its letter in FEN, unless it is a misprint.
    pub piece: Option<char>,
}

impl<'a> Mark<'a> {
    #[inline]
    fn of((column, &text): (usize, &&'a str)) -> Option<Self> {
        let piece = match Token::of(text) {
            Token::Empty => return None,
            Token::Letters([b'W', kind]) => piece_letter(kind.into()),
            Token::Letters([b'B', kind]) => piece_letter(kind.to_ascii_lowercase().into()),
            _ if matches!(text, "_" | "__" | "·" | "⭘") => return None,
            _ => text.chars().exactly_one().ok().and_then(piece_letter),
        };
        Some(Self { column, text, piece })
    }
}

impl<'a> Row<'a> {
    /// The cells stand between bars, or else between spaces. Most of them are squares, so that a
    /// row with a misprint is still a row, and not a name.
    pub(super) fn of(Line { number, text }: Line<'a>) -> Option<Self> {
        // Nearly all rows are plain, and those are split several times faster.
        let is_plain =
            text.bytes().all(|byte| matches!(byte, b' ' | b'-' | b'.' | b'A'..=b'Z' | b'k'));
        let is_boxed = !is_plain && text.matches(BARS).nth(2).is_some();
        let mut cells = ArrayVec::<_, MOST_CELLS>::new();
        if is_plain {
            cells.extend(text.split_ascii_whitespace().take(MOST_CELLS));
        } else if is_boxed {
            cells.extend(text.split(BARS).map(|cell| cell.trim_matches(is_space)).take(MOST_CELLS));
        } else {
            cells.extend(words(text).take(MOST_CELLS));
        }
        let is_margin = |cell: &&str| cell.bytes().all(|byte| byte.is_ascii_digit());
        let right = cells.last().is_some_and(is_margin).then(|| cells.remove(cells.len() - 1));
        let left = cells.first().is_some_and(is_margin).then(|| cells.remove(0));
        let label = left.into_iter().chain(right).find_map(|cell| cell.parse().ok());
        // `......k.` has no spaces. Hyphens cannot be read so, since they also make rules.
        if let [word] = cells[..]
            && word.len() > 3
            && 2 * word.matches('.').count() >= word.chars().count()
        {
            cells = word.split_inclusive(|_| true).take(MOST_CELLS).collect();
        }
        let (width, hyphens) = (cells.len(), cells.iter().filter(|&&cell| cell == "-").count());
        let marks = cells.iter().enumerate().filter_map(Mark::of).collect();
        let row = Self { line: number, label, is_boxed, width, hyphens, marks };
        match (width, width - row.marks.len(), row.misprints()) {
            (4.., _, 0) | (3, 1.., 0) => Some(row),
            (4.., 1.., misprints) if 2 * misprints < width => Some(row),
            _ => None,
        }
    }

    fn misprints(&self) -> usize {
        self.marks.iter().filter(|mark| mark.piece.is_none()).count()
    }

    pub(super) fn has_piece(&self) -> bool {
        self.marks.len() > self.misprints()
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
    let is_clean = |row: &Row| row.misprints() == 0 && row.hyphens != 1;
    let width = |text| Row::of(Line { number: 0, text }).filter(is_clean).map(|row| row.width);
    let top = lines(text).take(200).map(|line| line.text).filter(|line| line.len() < 1000);
    let prefix = top.tuple_windows().find_map(|(first, second, third)| {
        // A time is not cut at its colon, or its seconds would pass for a rank.
        let is_end = |&at: &usize| !first[..at].ends_with(|c: char| c.is_ascii_digit());
        let colons = first.match_indices(':').map(|(at, _)| at).filter(is_end);
        let ends =
            colons.merge(first.match_indices([' ', '\t']).map(|(at, _)| at)).map(|at| at + 1);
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
