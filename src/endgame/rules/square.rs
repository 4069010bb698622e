//! Board sizes, squares, and the squares of the three pieces together.

use std::fmt;

/// The length of a board's side, from 4 to 26.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size(u8);

/// A side length that the endgame is not played on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a board of {0}×{0} is not supported; use {min} to {max}", min = Size::MIN, max = Size::MAX)]
pub struct InvalidSize(usize);

impl Size {
    /// The smallest board.
    pub const MIN: Self = Self(4);
    /// The chess board.
    pub const STANDARD: Self = Self(8);
    /// The largest board, whose files run from a to z.
    pub const MAX: Self = Self(26);

    /// The board of `side` × `side` squares.
    ///
    /// # Errors
    /// If `side` is not between 4 and 26.
    pub fn new(side: usize) -> Result<Self, InvalidSize> {
        u8::try_from(side)
            .map(Self)
            .ok()
            .filter(|size| (Self::MIN..=Self::MAX).contains(size))
            .ok_or(InvalidSize(side))
    }

    /// The number of squares along a side.
    #[must_use]
    #[inline]
    pub const fn get(self) -> u8 {
        self.0
    }

    /// Every square, row by row from the top left.
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        let side = self.side();
        (0..side).flat_map(move |row| (0..side).map(move |column| Square::at(column, row)))
    }

    /// For constants.
    pub(crate) const fn known(side: u8) -> Self {
        assert!(Self::MIN.0 <= side && side <= Self::MAX.0);
        Self(side)
    }

    /// The side, for arithmetic with columns and rows.
    #[inline]
    pub(crate) const fn side(self) -> i32 {
        self.0 as i32
    }

    #[inline]
    pub(crate) const fn contains(self, column: i32, row: i32) -> bool {
        (column as u32) < self.0 as u32 && (row as u32) < self.0 as u32
    }
}

/// Prints as `8×8`.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}×{0}", self.0)
    }
}

/// A square `(x, y)`, both counted from 1 at the top left of the diagram.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u16);

impl Square {
    /// Bits in [`Self::index`]. Rows are 32 apart on every board, so coordinates are bit fields.
    pub(crate) const BITS: u32 = 10;
    pub(crate) const INDICES: usize = 1 << Self::BITS;

    /// The square in column `x` and row `y`, if the largest board has one.
    #[must_use]
    pub fn new(x: u8, y: u8) -> Option<Self> {
        let (column, row) = (i32::from(x) - 1, i32::from(y) - 1);
        Size::MAX.contains(column, row).then(|| Self::at(column, row))
    }

    /// The column, from 1 at the left.
    #[must_use]
    #[inline]
    pub const fn x(self) -> u8 {
        self.column() as u8 + 1
    }

    /// The row, from 1 at the top.
    #[must_use]
    #[inline]
    pub const fn y(self) -> u8 {
        self.row() as u8 + 1
    }

    /// The number of king's steps to `other`.
    #[must_use]
    #[inline]
    pub fn distance(self, other: Self) -> u8 {
        (self.column() - other.column()).abs().max((self.row() - other.row()).abs()) as u8
    }

    /// The name in chess notation, where the bottom left square is `a1`.
    #[must_use]
    pub fn name(self, size: Size) -> String {
        format!("{}{}", char::from(b'a' + self.column() as u8), size.side() - self.row())
    }

    /// The square of a board that has this `name`, in either letter case.
    pub(crate) fn from_name(name: &str, size: Size) -> Option<Self> {
        let (file, rank) = name.split_at_checked(1)?;
        let column = i32::from(file.as_bytes()[0].to_ascii_lowercase()) - i32::from(b'a');
        let rank: u8 = rank.parse().ok().filter(|_| !rank.starts_with(['+', '0']))?;
        let row = size.side() - i32::from(rank);
        size.contains(column, row).then(|| Self::at(column, row))
    }

    /// The square at coordinates that count from 0 and are known to be on the board.
    #[inline]
    pub(crate) const fn at(column: i32, row: i32) -> Self {
        Self(((row & 31) << 5 | column & 31) as u16)
    }

    #[inline]
    pub(crate) const fn from_index(index: u32) -> Self {
        Self((index % Self::INDICES as u32) as u16)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn column(self) -> i32 {
        self.0 as i32 & 31
    }

    #[inline]
    pub(crate) const fn row(self) -> i32 {
        self.0 as i32 >> 5
    }

    /// The square so many columns and rows away, which must be on the board.
    #[inline]
    pub(crate) const fn shifted(self, columns: i32, rows: i32) -> Self {
        Self((self.0 as i32 + rows * 32 + columns) as u16)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.x(), self.y())
    }
}

/// The three squares packed into 30 bits. It identifies a position on a board of known size.
pub(crate) type Key = u32;

/// Three pieces on a board, with no claim that they stand legally or who is to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placement {
    pub white_king: Square,
    pub rook: Square,
    pub black_king: Square,
}

impl Placement {
    #[inline]
    pub(crate) const fn key(self) -> Key {
        (self.white_king.index() << (2 * Square::BITS)
            | self.rook.index() << Square::BITS
            | self.black_king.index()) as Key
    }

    #[inline]
    pub(crate) const fn from_key(key: Key) -> Self {
        Self {
            white_king: Square::from_index(key >> (2 * Square::BITS)),
            rook: Square::from_index(key >> Square::BITS),
            black_king: Square::from_index(key),
        }
    }
}
