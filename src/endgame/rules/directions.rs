//! The nine squares around a king as a bit set, which works the same on boards of any size.

use super::{Size, Square};

/// A set of the 3×3 squares centred on a king: bit `3 * (rows + 1) + (columns + 1)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Directions(u16);

const LEFT_COLUMN: u16 = 0b001_001_001;
const TOP_ROW: u16 = 0b000_000_111;

/// By the offset of a column or row from the king's (modulo 64): the lines within `reach` of it.
const fn lines_by_offset(first_line: u16, line_shift: i32, reach: i32) -> [u16; 64] {
    let mut table = [0; 64];
    let mut line = -1;
    while line <= 1 {
        let mut offset = line - reach;
        while offset <= line + reach {
            table[(offset & 63) as usize] |= first_line << ((line + 1) * line_shift);
            offset += 1;
        }
        line += 1;
    }
    table
}

pub(super) static COLUMN: [u16; 64] = lines_by_offset(LEFT_COLUMN, 1, 0);
pub(super) static ROW: [u16; 64] = lines_by_offset(TOP_ROW, 3, 0);
pub(super) static NEAR_COLUMN: [u16; 64] = lines_by_offset(LEFT_COLUMN, 1, 1);
pub(super) static NEAR_ROW: [u16; 64] = lines_by_offset(TOP_ROW, 3, 1);

#[inline]
fn offsets(king: Square, other: Square) -> (usize, usize) {
    (((other.column() - king.column()) & 63) as usize, ((other.row() - king.row()) & 63) as usize)
}

impl Directions {
    /// The number of distinct sets.
    pub(crate) const SETS: usize = 1 << 9;

    /// The king's neighbours that the board has.
    #[inline]
    pub(crate) fn on_board(king: Square, size: Size) -> Self {
        let beyond = |coordinate: i32| ((-1 - coordinate) & 63, (size.side() - coordinate) & 63);
        let ((left, right), (top, bottom)) = (beyond(king.column()), beyond(king.row()));
        let off = COLUMN[left as usize]
            | COLUMN[right as usize]
            | ROW[top as usize]
            | ROW[bottom as usize];
        Self(0b111_101_111 & !off)
    }

    /// Those that a king on `other` covers.
    #[inline]
    pub(crate) fn touching(king: Square, other: Square) -> Self {
        let (columns, rows) = offsets(king, other);
        Self(NEAR_COLUMN[columns] & NEAR_ROW[rows])
    }

    /// The one that leads to `other`, if it is a neighbour.
    #[inline]
    pub(crate) fn onto(king: Square, other: Square) -> Self {
        let (columns, rows) = offsets(king, other);
        Self(COLUMN[columns] & ROW[rows])
    }

    pub(crate) const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    #[inline]
    pub(crate) const fn bits(self) -> u16 {
        self.0
    }

    #[inline]
    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The squares of the set around `king`, row by row.
    #[inline]
    pub(crate) fn squares(self, king: Square) -> impl Iterator<Item = Square> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let bit = (left != 0).then(|| left.trailing_zeros() as i32)?;
            left &= left - 1;
            Some(king.shifted(bit % 3 - 1, bit / 3 - 1))
        })
    }
}
