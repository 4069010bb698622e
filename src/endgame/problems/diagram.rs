//! A position as rows of two-letter squares.

use super::pieces::Pieces;
use crate::endgame::{Position, Size};
use crate::input::{Fault, Line, Token, commonest_width, quoted};

const PIECES: [&str; 3] = ["WK", "WR", "BK"];
/// More rows than this need not be read to tell what is wrong with a diagram.
pub(super) const MOST_ROWS: usize = 2 * Size::MAX.get() as usize + 1;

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

fn piece(cell: Token) -> Option<usize> {
    let Token::Letters(letters) = cell else { return None };
    PIECES.iter().position(|name| name.as_bytes() == letters)
}

/// Most words of a row are squares. One with a misprint is thus still a row, and not a name.
pub(super) fn is_row(line: Line) -> bool {
    let vote = |cell| if cell == Token::Empty || piece(cell).is_some() { 1 } else { -1 };
    line.words().map(Token::of).map(vote).sum::<i64>() > 0
}

/// The position that `rows` show. Faults of the whole diagram are put on the line `heading`.
pub(super) fn read(name: &str, heading: usize, rows: &[Line]) -> Result<Position, Vec<Fault>> {
    let widths: Vec<_> = rows.iter().map(|row| row.words().count()).collect();
    let side = commonest_width(&widths);
    let size = Size::new(side)
        .map_err(|invalid| vec![Fault::at(heading, format!("{name}: {invalid}"))])?;

    let mut faults = Vec::new();
    if rows.len() != side {
        let hint =
            if rows.len() >= 2 * side { "; is a name missing between two diagrams?" } else { "" };
        let found =
            if rows.len() == MOST_ROWS { "too many".to_owned() } else { rows.len().to_string() };
        faults.push(Fault::at(heading, format!("{name} has {found} rows, expected {side}{hint}")));
    }
    let mut pieces = Pieces::default();
    for (row, (line, &width)) in rows.iter().zip(&widths).enumerate() {
        let mut fault =
            |cause| faults.push(Fault::at(line.number, format!("{name} row {} {cause}", row + 1)));
        if width != side {
            fault(format!("has {width} squares, expected {side}"));
        }
        for (column, word) in line.words().take(side).enumerate() {
            let cell = Token::of(word);
            if let Some(piece) = piece(cell) {
                pieces.add(piece, column, row);
            } else if cell != Token::Empty {
                fault(format!("has {}, expected WK, WR, BK or --", quoted(word)));
            }
        }
    }
    if !faults.is_empty() {
        return Err(faults);
    }
    let located = |cause| Fault::at(heading, format!("{name} {cause}"));
    pieces.position(size).map_err(|causes| causes.into_iter().map(located).collect())
}
