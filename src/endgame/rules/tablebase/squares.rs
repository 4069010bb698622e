//! A set of squares: one word for each row, and one bit for each column.

use std::array;

use crate::endgame::{Size, Square};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Squares<const ROWS: usize>([u32; ROWS]);

impl<const ROWS: usize> Squares<ROWS> {
    pub(super) const NONE: Self = Self([0; ROWS]);

    pub(super) fn board(size: Size) -> Self {
        Self(array::from_fn(|row| if row < size.get().into() { (1 << size.get()) - 1 } else { 0 }))
    }

    /// The squares of the board that are over one row and over one column from `king`.
    pub(super) fn off_lines_near(king: Square, size: Size) -> Self {
        let columns = 0b111 << king.column() >> 1;
        let near =
            |row: usize| if row.abs_diff(king.row() as usize) > 1 { columns } else { u32::MAX };
        Self::board(size).without(Self(array::from_fn(near)))
    }

    pub(super) fn first(self) -> Option<Square> {
        let (row, columns) = (0..).zip(self.0).find(|&(_, columns)| columns != 0)?;
        Some(Square::at(columns.trailing_zeros() as i32, row))
    }

    pub(super) fn insert(&mut self, square: Square) {
        self.0[square.row() as usize] |= 1 << square.column();
    }

    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(array::from_fn(|row| self.0[row] | other.0[row]))
    }

    pub(super) fn intersection(self, other: Self) -> Self {
        Self(array::from_fn(|row| self.0[row] & other.0[row]))
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self(array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    pub(super) fn for_each(self, mut visit: impl FnMut(Square)) {
        if self.is_empty() {
            return;
        }
        for (row, mut columns) in (0..).zip(self.0) {
            while columns != 0 {
                visit(Square::at(columns.trailing_zeros() as i32, row));
                columns &= columns - 1;
            }
        }
    }

    /// The squares from which a rook moves to a square of this set without crossing `blocker`.
    pub(super) fn within_rook_move(self, blocker: Square) -> Self {
        let (blocked_row, blocked_column) = (blocker.row() as usize, 1_u32 << blocker.column());
        let mut reach = self.0.map(|targets| along_row(targets, u32::MAX));
        let (left, targets) = (blocked_column - 1, self.0[blocked_row]);
        reach[blocked_row] = along_row(targets, left) | along_row(targets, !left);

        let (mut above, mut below) = (0, 0);
        for (down, up) in (0..ROWS).zip((0..ROWS).rev()) {
            let pass = |row: usize| if row == blocked_row { !blocked_column } else { u32::MAX };
            reach[down] |= above;
            reach[up] |= below;
            above = (above | self.0[down]) & pass(down);
            below = (below | self.0[up]) & pass(up);
        }
        Self(reach)
    }
}

/// The squares of `stretch` that see a target in it other than themselves.
fn along_row(targets: u32, stretch: u32) -> u32 {
    let targets = targets & stretch;
    if targets == 0 {
        0
    } else if targets.is_power_of_two() {
        stretch & !targets
    } else {
        stretch
    }
}

/// The place of `squares` among all lists of as many. The last square varies fastest.
#[inline]
pub(super) fn index_of<const N: usize>(size: Size, squares: [Square; N]) -> usize {
    let side = size.side();
    let append = |index, square: Square| (index * side + square.row()) * side + square.column();
    squares.into_iter().fold(0, append) as usize
}
