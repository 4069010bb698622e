//! From the pieces that a text shows to a legal position.

use crate::endgame::{Position, Size, Square};

/// The squares that a reader has found for each piece, as column and row from 0.
#[derive(Default)]
pub(super) struct Pieces([Vec<(usize, usize)>; 3]);

impl Pieces {
    const NAMES: [&str; 3] = ["white king", "white rook", "black king"];

    /// `piece` counts the white king, the rook and the black king from 0.
    pub(super) fn add(&mut self, piece: usize, column: usize, row: usize) {
        self.0[piece].push((column, row));
    }

    /// The position, or everything that keeps these pieces from being one. They lie on the board.
    pub(super) fn position(&self, size: Size) -> Result<Position, Vec<String>> {
        let mut causes = Vec::new();
        let mut squares = Vec::new();
        for (name, found) in Self::NAMES.iter().zip(&self.0) {
            match found[..] {
                [(column, row)] => squares.push(Square::at(column as i32, row as i32)),
                [] => causes.push(format!("has no {name}")),
                _ => causes.push(format!("has {} {name}s, expected one", found.len())),
            }
        }
        let [king, rook, black] = squares[..] else { return Err(causes) };
        Position::new(size, king, rook, black)
            .map_err(|illegal| vec![format!("is illegal: {illegal}")])
    }
}
