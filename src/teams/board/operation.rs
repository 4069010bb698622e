//! The puzzle's three operations on one board.

use std::fmt;
use std::str::FromStr;

use super::{Board, Error, Square};
use crate::input::quoted;

/// One step from a board to another. It is written `h3`, `v6` or `d3,5`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// See [`Board::horizontal_crossover`].
    Horizontal(u8),
    /// See [`Board::vertical_crossover`].
    Vertical(u8),
    /// See [`Board::delete_piece`].
    Delete(Square),
}

impl Operation {
    /// Where the piece on `square` goes, unless it is deleted. A cut must be less than `size`.
    pub(crate) fn destination(self, square: Square, size: usize) -> Option<Square> {
        let shift = |line, cut| if line > cut { line - cut } else { line + size as u8 - cut };
        match self {
            Self::Horizontal(cut) => Some(Square { y: shift(square.y, cut), ..square }),
            Self::Vertical(cut) => Some(Square { x: shift(square.x, cut), ..square }),
            Self::Delete(deleted) => (square != deleted).then_some(square),
        }
    }
}

impl Board {
    /// The board on which the top `cut` rows and the rest have changed places.
    ///
    /// # Errors
    ///
    /// Unless `1 <= cut < size`.
    pub fn horizontal_crossover(&self, cut: usize) -> Result<Self, Error> {
        let mut child = self.checked_for(cut)?.clone();
        child.cells.rotate_left(cut * self.size());
        Ok(child)
    }

    /// The board on which the left `cut` columns and the rest have changed places.
    ///
    /// # Errors
    ///
    /// Unless `1 <= cut < size`.
    pub fn vertical_crossover(&self, cut: usize) -> Result<Self, Error> {
        let mut child = self.checked_for(cut)?.clone();
        child.cells.chunks_exact_mut(self.size()).for_each(|row| row.rotate_left(cut));
        Ok(child)
    }

    /// The board without the piece on `square`.
    ///
    /// # Errors
    ///
    /// If the square is empty or off the board.
    pub fn delete_piece(&self, square: Square) -> Result<Self, Error> {
        let mut child = self.clone();
        child.cells[self.index(square)?].take().ok_or(Error::NoPiece(square))?;
        Ok(child)
    }

    /// The board after `operation`.
    ///
    /// ```
    /// use rooklab::teams::Board;
    ///
    /// let child = Board::example().apply("v3".parse()?)?;
    /// assert_eq!(child.attack_count(), 16);
    /// # Ok::<(), rooklab::teams::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the board has no such cut, or no piece to delete.
    pub fn apply(&self, operation: Operation) -> Result<Self, Error> {
        match operation {
            Operation::Horizontal(cut) => self.horizontal_crossover(cut.into()),
            Operation::Vertical(cut) => self.vertical_crossover(cut.into()),
            Operation::Delete(square) => self.delete_piece(square),
        }
    }

    fn checked_for(&self, cut: usize) -> Result<&Self, Error> {
        let size = self.size();
        if (1..size).contains(&cut) { Ok(self) } else { Err(Error::Cut { cut, size }) }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Horizontal(cut) => write!(f, "h{cut}"),
            Self::Vertical(cut) => write!(f, "v{cut}"),
            Self::Delete(Square { x, y }) => write!(f, "d{x},{y}"),
        }
    }
}

impl FromStr for Operation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |digits: &str| digits.trim().parse().ok();
        let read = || match text.trim().split_at_checked(1)? {
            ("h" | "H", cut) => number(cut).map(Self::Horizontal),
            ("v" | "V", cut) => number(cut).map(Self::Vertical),
            ("d" | "D", square) => {
                let (x, y) = square.split_once(',')?;
                Some(Self::Delete(Square { x: number(x)?, y: number(y)? }))
            }
            _ => None,
        };
        read().ok_or_else(|| Error::Spelling(quoted(text)))
    }
}
