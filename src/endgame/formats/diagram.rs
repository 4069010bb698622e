//! A position as rows of squares: the diagram, its rows, the frame round them, and a logger's text
//! before them.

use std::collections::VecDeque;
use std::mem::take;

use arrayvec::ArrayVec;
use itertools::Itertools;

use super::position::{Flaw, OWN_PIECES, Setup, Unusable, board_of, piece_letter, words};
use crate::endgame::{Position, Size};
use crate::input::{Fault, Faults, Line, Token, commonest_width, is_dash, is_space, lines, quoted};

const PIECES: [&str; 3] = ["WK", "WR", "BK"];
/// More rows than this need not be read to tell what is wrong with a diagram.
const MOST_ROWS: usize = 2 * Size::MAX.get() as usize + 1;
const RANKS_OR_ROWS: &str = "rows that are numbered from 1 at the top are read as drawn, with a1 \
    at the bottom left; if the numbers are ranks, add a line with the files (a b c …)";
const REVERSED: &str =
    "seems drawn from Black's side; label both its ranks and its files (a b c …)";
/// No board is nearly so wide, and a line can be as long as its file.
const MOST_CELLS: usize = 200;
const BARS: [char; 3] = ['|', '│', '║'];

impl Position {
    /// The diagram as in a problem file, each row on a line of its own.
    #[must_use]
    pub fn diagram(self) -> String {
        let side = usize::from(self.size().get());
        let mut diagram = ("-- ".repeat(side - 1) + "--\n").repeat(side);
        for (piece, square) in
            PIECES.iter().zip([self.white_king(), self.rook(), self.black_king()])
        {
            let at = 3 * (square.row() as usize * side + square.column() as usize);
            diagram.replace_range(at..at + 2, piece);
        }
        diagram
    }
}

/// The rows that are meant as one board.
#[derive(Default)]
pub(super) struct Diagram<'a> {
    rows: Vec<Row<'a>>,
    legend: Option<Legend>,
}

impl Diagram<'_> {
    const fn height(&self) -> usize {
        self.rows.len()
    }

    /// Whether it is no board at all, but a line such as `. . . .` or `- - Move 3 - -`.
    pub(super) fn is_stray(&self) -> bool {
        self.height() < 2
            || (self.height() != side_of(&self.rows) && self.pieces().next().is_none())
    }

    /// Whether it spells a piece as the course does: `WK` rather than `K`.
    pub(super) fn has_two_letter_piece(&self) -> bool {
        self.pieces().any(|mark| mark.text.len() == 2)
    }

    fn pieces(&self) -> impl Iterator<Item = &Mark<'_>> {
        self.rows.iter().flat_map(|row| &row.marks).filter(|mark| mark.piece.is_some())
    }

    pub(super) fn append(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.rows.truncate(MOST_ROWS);
    }

    /// What it shows, turned as its labels say.
    pub(super) fn read(&self, warnings: &mut Faults) -> Setup {
        self.try_read(warnings).unwrap_or_else(|flaw| Setup::flawed(self.rows[0].line, flaw))
    }

    fn try_read(&self, warnings: &mut Faults) -> Result<Setup, Flaw> {
        let side = side_of(&self.rows);
        let mut setup = Setup::new(self.rows[0].line, board_of(side)?);
        let flips = self.flips(side, warnings)?;
        let turned = |at: usize, flip: bool| if flip { side.saturating_sub(at + 1) } else { at };
        for (y, row) in self.rows.iter().take(MOST_ROWS).enumerate() {
            let flaw = |unusable, text: String| Flaw {
                line: Some(row.line),
                text: format!("row {} has {text}", y + 1),
                unusable,
            };
            for &Mark { column, text, piece } in row.marks.iter().filter(|mark| mark.column < side)
            {
                if let Some(piece) = piece {
                    setup.add(piece, turned(column, flips[0]), turned(y, flips[1]));
                }
                if piece.is_none_or(|piece| !OWN_PIECES.contains(&piece)) {
                    let text = format!("{}, expected {}", quoted(text), self.spellings());
                    setup.note(flaw(piece.and(Some(Unusable::Material)), text));
                }
            }
            if row.width != side {
                setup.note(flaw(None, format!("{} squares, expected {side}", row.width)));
            }
        }
        let hint = "is a name missing between two diagrams?";
        let miscount = match self.height() {
            MOST_ROWS.. => format!("has too many rows, expected {side}; {hint}"),
            rows if rows >= 2 * side => format!("has {rows} rows, expected {side}; {hint}"),
            rows if rows != side => format!("has {rows} rows, expected {side}"),
            _ => return Ok(setup),
        };
        setup.note(Flaw::new(miscount));
        Ok(setup)
    }

    fn spellings(&self) -> &'static str {
        let has_letters = self.pieces().next().is_some() && !self.has_two_letter_piece();
        if has_letters { "K, R, k or ." } else { "WK, WR, BK or --" }
    }

    /// Whether the labels put file a on the right, and whether they put rank 1 on top.
    fn flips(&self, side: usize, warnings: &mut Faults) -> Result<[bool; 2], Flaw> {
        let labels = || self.rows.iter().enumerate().filter_map(|(y, row)| Some((y, row.label?)));
        // Other numbers count lines, or rows from 0.
        let has_ranks = self.height() == side
            && labels().nth(1).is_some()
            && labels().all(|(_, label)| (1..=side).contains(&label));
        let rises = has_ranks && labels().all(|(y, label)| label == y + 1);
        if has_ranks && !rises && labels().any(|(y, label)| label != side - y) {
            return Err(Flaw::new("has its rows numbered out of order"));
        }
        if rises && self.legend.is_none() {
            warnings.push(Fault::in_file(RANKS_OR_ROWS));
        }
        match self.legend {
            Some(legend) if legend.is_lettered && has_ranks => Ok([legend.is_reversed, rises]),
            Some(legend) if legend.is_reversed && self.height() == side => Err(Flaw::new(REVERSED)),
            _ => Ok([false; 2]),
        }
    }
}

/// The side of the board that `rows` are meant to show.
fn side_of<'r>(rows: impl IntoIterator<Item = &'r Row<'r>>) -> usize {
    commonest_width(&rows.into_iter().take(MOST_ROWS).map(|row| row.width).collect::<Vec<_>>())
}

/// Makes diagrams of lines. Empty lines and rules may stand inside a diagram, and need not stand
/// between two.
#[derive(Default)]
pub(super) struct Gatherer<'a> {
    /// The latest rows, with no line between them.
    block: Vec<Row<'a>>,
    /// The latest diagram, which may still get rows or a legend.
    open: Diagram<'a>,
    pub done: VecDeque<Diagram<'a>>,
}

impl<'a> Gatherer<'a> {
    /// Takes `line` if it is part of a diagram.
    pub(super) fn add(&mut self, line: Line<'a>) -> bool {
        if let Some(row) = Row::of(line) {
            // Diagrams with nothing between them are passed on a hundred at a time.
            let is_full = self.block.len() == 100 * row.width;
            if is_full || self.block.last().is_some_and(|last| last.line + 1 < row.line) {
                self.end_block();
            }
            self.block.push(row);
        } else if let Some(legend) = Legend::of(line) {
            self.end_block();
            if self.open.legend.is_some() || self.open.is_stray() {
                self.close();
            }
            self.open.legend = Some(legend);
        } else {
            return line.text.is_empty() || is_rule(line);
        }
        true
    }

    pub(super) fn finish(&mut self) {
        self.end_block();
        self.close();
    }

    /// A rule of spaced dashes, or a heading between such dashes, can pass for a row.
    fn end_block(&mut self) {
        let block = take(&mut self.block);
        let with_pieces = || block.iter().filter(|row| row.has_piece());
        let (side, has_hyphens) =
            (side_of(with_pieces()), with_pieces().any(|row| row.hyphens > 0));
        let is_rule = |row: &Row| {
            !row.has_piece() && (row.width != side || (row.hyphens > 0 && !has_hyphens))
        };
        let kept = block.iter().filter(|row| !is_rule(row)).count();
        let mut band = Vec::new();
        for row in block {
            if side > 0 && kept.is_multiple_of(side) && is_rule(&row) {
                self.add_band(take(&mut band));
            } else {
                band.push(row);
            }
        }
        self.add_band(band);
    }

    /// Takes the rows between two rules or empty lines.
    fn add_band(&mut self, mut rows: Vec<Row<'a>>) {
        let side = side_of(&rows);
        // Tall cells have one line that says something.
        let says = |row: &Row| row.label.is_some() || !row.marks.is_empty();
        let is_tall = rows.len() < side && rows.iter().all(|row| row.is_boxed);
        if is_tall && rows.iter().filter(|row| says(row)).count() < 2 {
            rows.sort_by_key(|row| !says(row));
            rows.truncate(1);
        }
        let height = if rows.len().is_multiple_of(side) { side } else { rows.len() };
        while !rows.is_empty() {
            let open_side = side_of(&self.open.rows);
            let fits = self.open.height() + height <= open_side && open_side.abs_diff(side) < 2;
            if open_side > 0 && !fits {
                self.close();
            }
            self.open.rows.extend(rows.drain(..height));
        }
    }

    fn close(&mut self) {
        let diagram = take(&mut self.open);
        if diagram.height() > 0 {
            self.done.push_back(diagram);
        }
    }
}

/// A line that shows one row of a board.
struct Row<'a> {
    line: usize,
    /// The number in its margin.
    label: Option<usize>,
    is_boxed: bool,
    width: usize,
    /// The squares that are a single `-`.
    hyphens: usize,
    marks: Vec<Mark<'a>>,
}

/// What stands in a square that is not empty.
struct Mark<'a> {
    column: usize,
    text: &'a str,
    /// By its letter in FEN, unless it is a misprint.
    piece: Option<char>,
}

impl<'a> Mark<'a> {
    #[inline]
    fn of(column: usize, text: &'a str) -> Option<Self> {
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
    fn of(Line { number, text }: Line<'a>) -> Option<Self> {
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
        let marks =
            cells.iter().enumerate().filter_map(|(column, cell)| Mark::of(column, cell)).collect();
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

    fn has_piece(&self) -> bool {
        self.marks.len() > self.misprints()
    }
}

pub(super) fn is_row(line: Line) -> bool {
    Row::of(line).is_some()
}

/// Whether `line` only draws a line.
fn is_rule(line: Line) -> bool {
    let draws = |c| is_dash(c) || is_space(c) || matches!(c, '+' | '=' | '|' | '_' | '─'..='╿');
    line.text.chars().nth(3).is_some() && line.text.chars().all(draws)
}

/// A line that names the columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Legend {
    /// Letters name the files of chess, and numbers count `x`.
    is_lettered: bool,
    is_reversed: bool,
}

impl Legend {
    const FILES: &str = "abcdefghijklmnopqrstuvwxyz";
    const NUMBERS: &str = "01234567891011121314151617181920212223242526";

    fn of(line: Line) -> Option<Self> {
        let words = line.text.split(|c| is_space(c) || c == '+' || BARS.contains(&c));
        let mut labels = words.filter(|word| !word.is_empty()).take(MOST_CELLS).collect_vec();
        if labels.len() < 4 {
            return None;
        }
        for is_reversed in [false, true] {
            let joined = labels.concat().to_ascii_lowercase();
            let is_lettered = Self::FILES.starts_with(&joined);
            let counts =
                Self::NUMBERS.starts_with(&joined) || Self::NUMBERS[1..].starts_with(&joined);
            if is_lettered || counts {
                return Some(Self { is_lettered, is_reversed });
            }
            labels.reverse();
        }
        None
    }
}

/// What a logger has put before the lines of `text`, such as `10:15:00 INFO `: all that stands
/// before the first row which has another as wide below it.
pub(super) fn log_prefix(text: &str) -> &str {
    let top = lines(text).take(200).map(|line| line.text).filter(|line| line.len() < 1000);
    for (first, second, third) in top.tuple_windows() {
        let Some((prefix, width)) = before_row(first) else { continue };
        if [second, third].iter().any(|line| clean_width(unlogged(prefix, line)) == Some(width)) {
            return prefix.trim_end();
        }
    }
    ""
}

/// The shortest start of `line` that a row follows, and the width of that row.
fn before_row(line: &str) -> Option<(&str, usize)> {
    for at in (0..=line.len()).filter(|&at| line.is_char_boundary(at)) {
        let (prefix, rest) = line.split_at(at);
        let may_end_here = match prefix.as_bytes() {
            // A time is not cut at its colon, or its seconds would pass for a rank.
            [.., b'0'..=b'9', b':'] => false,
            [] | [.., b':' | b' ' | b'\t'] => true,
            _ => false,
        };
        if may_end_here && let Some(width) = clean_width(rest) {
            return Some((prefix, width));
        }
    }
    None
}

/// The width of the row that `text` is, if it has no misprint.
fn clean_width(text: &str) -> Option<usize> {
    let row = Row::of(Line { number: 0, text })?;
    // A logger's own dash is no square, unless other squares are hyphens too.
    (row.misprints() == 0 && row.hyphens != 1).then_some(row.width)
}

/// `line` without `prefix`, whose numbers may be any.
pub(super) fn unlogged<'a>(prefix: &str, line: &'a str) -> &'a str {
    let mut rest = line;
    for c in prefix.chars() {
        rest = match c {
            '0'..='9' => rest.trim_start_matches(|c: char| c.is_ascii_digit()),
            ' ' => rest.trim_start(),
            _ if rest.starts_with(c) => &rest[c.len_utf8()..],
            _ => return line,
        };
    }
    rest.trim_start()
}
