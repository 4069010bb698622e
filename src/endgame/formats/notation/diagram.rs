//! A position as rows of squares, and the gathering of such rows from the lines of a text.

use std::collections::VecDeque;
use std::mem::take;

use super::row::{Legend, Mark, Row, is_rule};
use super::setup::{Flaw, OWN_PIECES, Setup, Unusable, board_of};
use crate::endgame::{Position, Size};
use crate::input::{Fault, Faults, Line, commonest_width, quoted};

const PIECES: [&str; 3] = ["WK", "WR", "BK"];
/// More rows than this need not be read to tell what is wrong with a diagram.
const MOST_ROWS: usize = 2 * Size::MAX.get() as usize + 1;
const RANKS_OR_ROWS: &str = "rows that are numbered from 1 at the top are read as drawn, with a1 \
    at the bottom left; if the numbers are ranks, add a line with the files (a b c …)";
const REVERSED: &str =
    "seems drawn from Black's side; label both its ranks and its files (a b c …)";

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
pub(crate) struct Diagram<'a> {
    rows: Vec<Row<'a>>,
    legend: Option<Legend>,
}

impl Diagram<'_> {
    const fn height(&self) -> usize {
        self.rows.len()
    }

    /// Whether it is no board at all, but a line such as `. . . .` or `- - Move 3 - -`.
    pub(crate) fn is_stray(&self) -> bool {
        self.height() < 2 || (self.height() != side(&self.rows) && self.pieces().next().is_none())
    }

    /// Whether it spells a piece as the course does: `WK` rather than `K`.
    pub(crate) fn has_two_letter_piece(&self) -> bool {
        self.pieces().any(|mark| mark.text.len() == 2)
    }

    fn pieces(&self) -> impl Iterator<Item = &Mark<'_>> {
        self.rows.iter().flat_map(|row| &row.marks).filter(|mark| mark.piece.is_some())
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.rows.truncate(MOST_ROWS);
    }

    /// What it shows, turned as its labels say.
    pub(crate) fn read(&self, warnings: &mut Faults) -> Setup {
        self.try_read(warnings).unwrap_or_else(|flaw| Setup::flawed(self.rows[0].line, flaw))
    }

    fn try_read(&self, warnings: &mut Faults) -> Result<Setup, Flaw> {
        let side = side(&self.rows);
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
fn side<'r>(rows: impl IntoIterator<Item = &'r Row<'r>>) -> usize {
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
        let (side, has_hyphens) = (side(with_pieces()), with_pieces().any(|row| row.hyphens > 0));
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
        let side = side(&rows);
        // Tall cells have one line that says something.
        let says = |row: &Row| row.label.is_some() || !row.marks.is_empty();
        let is_tall = rows.len() < side && rows.iter().all(|row| row.is_boxed);
        if is_tall && rows.iter().filter(|row| says(row)).count() < 2 {
            rows.sort_by_key(|row| !says(row));
            rows.truncate(1);
        }
        let height = if rows.len().is_multiple_of(side) { side } else { rows.len() };
        while !rows.is_empty() {
            let open_side = self::side(&self.open.rows);
            let fits = self.open.height() + height <= open_side && open_side.abs_diff(side) < 2;
            if open_side > 0 && !fits {
                self.close();
            }
            self.open.rows.extend(rows.drain(..height));
        }
    }

    fn close(&mut self) {
        let diagram = take(&mut self.open);
        self.done.extend((diagram.height() > 0).then_some(diagram));
    }
}
