//! A position as rows of squares.

use super::row::Content;
use super::setup::OWN_PIECES;
use super::{Flaw, Row, Setup, Unusable};
use crate::endgame::{Position, Size};
use crate::input::{commonest_width, quoted};

const PIECES: [&str; 3] = ["WK", "WR", "BK"];
/// More rows than this need not be read to tell what is wrong with a diagram.
pub(crate) const MOST_ROWS: usize = 2 * Size::MAX.get() as usize + 1;

impl Position {
    /// The diagram as in a problem file, each row on a line of its own.
    #[must_use]
    pub fn diagram(self) -> String {
        let squares = [self.white_king(), self.rook(), self.black_king()];
        let mut diagram = String::new();
        for square in self.size().squares() {
            diagram +=
                squares.iter().position(|&s| s == square).map_or("--", |piece| PIECES[piece]);
            diagram.push(if square.x() == self.size().get() { '\n' } else { ' ' });
        }
        diagram
    }
}

/// The side of the board that `rows` are meant to show.
pub(crate) fn side(rows: &[Row]) -> usize {
    commonest_width(&rows.iter().take(MOST_ROWS).map(Row::width).collect::<Vec<_>>())
}

/// What `rows` show. There is at least one.
pub(crate) fn read(rows: &[Row]) -> Setup {
    let side = side(rows);
    let mut setup = match Size::new(side) {
        Ok(size) => Setup::new(rows[0].line, size),
        Err(invalid) => {
            let flaw = Flaw::new(format!("is {side} squares wide: {invalid}"));
            return Setup::flawed(rows[0].line, flaw);
        }
    };
    if rows.len() != side {
        let hint =
            if rows.len() >= 2 * side { "; is a name missing between two diagrams?" } else { "" };
        let found =
            if rows.len() >= MOST_ROWS { "too many".to_owned() } else { rows.len().to_string() };
        setup.note(Flaw::new(format!("has {found} rows, expected {side}{hint}")));
    }
    let has_letters =
        rows.iter().any(Row::has_piece) && !rows.iter().any(Row::has_two_letter_piece);
    let expected = if has_letters { "K, R, k or ." } else { "WK, WR, BK or --" };
    for (y, row) in rows.iter().take(MOST_ROWS).enumerate() {
        let flaw = |unusable, text: String| Flaw {
            line: Some(row.line),
            text: format!("row {} has {text}", y + 1),
            unusable,
        };
        if row.width() != side {
            setup.note(flaw(None, format!("{} squares, expected {side}", row.width())));
        }
        for (x, &(cell, content)) in row.cells.iter().take(side).enumerate() {
            let unexpected = || format!("{}, expected {expected}", quoted(cell));
            match content {
                Content::Empty => {}
                Content::Unknown => setup.note(flaw(None, unexpected())),
                Content::Piece(piece) => {
                    setup.add(piece, x, y);
                    if !OWN_PIECES.contains(&piece) {
                        setup.note(flaw(Some(Unusable::Material), unexpected()));
                    }
                }
            }
        }
    }
    setup
}
