//! A set of squares on a board of up to 16×16.

use std::array;

use crate::endgame::Square;

const SIDE: usize = 16;

/// One word for each row, one bit for each column.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Squares([u16; SIDE]);

impl Squares {
    pub(super) fn insert(&mut self, square: Square) {
        self.0[square.row() as usize % SIDE] |= 1 << square.column();
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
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
        let (blocked_row, blocked_column) = (blocker.row() as usize, 1_u16 << blocker.column());
        let mut reach = self.0.map(|targets| along_row(targets, u16::MAX));
        let (left, targets) = (blocked_column - 1, self.0[blocked_row]);
        reach[blocked_row] = along_row(targets, left) | along_row(targets, !left);

        let (mut above, mut below) = (0, 0);
        for (down, up) in (0..SIDE).zip((0..SIDE).rev()) {
            let pass = |row: usize| if row == blocked_row { !blocked_column } else { u16::MAX };
            reach[down] |= above;
            reach[up] |= below;
            above = (above | self.0[down]) & pass(down);
            below = (below | self.0[up]) & pass(up);
        }
        Self(reach)
    }
}

/// The squares of `stretch` that see a target in it other than themselves.
fn along_row(targets: u16, stretch: u16) -> u16 {
    let targets = targets & stretch;
    if targets == 0 {
        0
    } else if targets.is_power_of_two() {
        stretch & !targets
    } else {
        stretch
    }
}
