//! Legal positions.

use std::fmt;

use super::{Key, Placement, Size, Square, Surroundings};

/// A legal position with White to move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    size: Size,
    key: Key,
}

/// Why three squares are not a position that White can move from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalPosition {
    /// A piece stands outside the board.
    #[error("a piece stands outside the board")]
    OffBoard,
    /// Two pieces share a square.
    #[error("two pieces share a square")]
    SharedSquare,
    /// The kings stand on neighbouring squares.
    #[error("the kings touch")]
    KingsTouch,
    /// The rook attacks the black king.
    #[error("Black is in check with White to move")]
    BlackInCheck,
}

impl Position {
    /// Checks that the pieces stand legally with White to move.
    ///
    /// # Errors
    /// With the first rule that they break.
    pub fn new(
        size: Size,
        white_king: Square,
        rook: Square,
        black_king: Square,
    ) -> Result<Self, IllegalPosition> {
        let placement = Placement { white_king, rook, black_king };
        if ![white_king, rook, black_king].iter().all(|s| size.contains(s.column(), s.row())) {
            Err(IllegalPosition::OffBoard)
        } else if white_king == rook || rook == black_king || white_king == black_king {
            Err(IllegalPosition::SharedSquare)
        } else if white_king.distance(black_king) == 1 {
            Err(IllegalPosition::KingsTouch)
        } else if Surroundings::of(placement).in_check() {
            Err(IllegalPosition::BlackInCheck)
        } else {
            Ok(Self::trusted(size, placement.key()))
        }
    }

    /// Every legal position on a board, in ascending order.
    pub fn all(size: Size) -> impl Iterator<Item = Self> {
        size.squares().flat_map(move |white_king| {
            size.squares().flat_map(move |rook| {
                size.squares()
                    .filter_map(move |black| Self::new(size, white_king, rook, black).ok())
            })
        })
    }

    /// The size of the board.
    #[must_use]
    #[inline]
    pub const fn size(self) -> Size {
        self.size
    }

    /// The white king's square.
    #[must_use]
    #[inline]
    pub const fn white_king(self) -> Square {
        self.placement().white_king
    }

    /// The white rook's square.
    #[must_use]
    #[inline]
    pub const fn rook(self) -> Square {
        self.placement().rook
    }

    /// The black king's square.
    #[must_use]
    #[inline]
    pub const fn black_king(self) -> Square {
        self.placement().black_king
    }

    /// For keys that come from legal play.
    #[inline]
    pub(crate) const fn trusted(size: Size, key: Key) -> Self {
        Self { size, key }
    }

    /// For keys that come from a file.
    pub(crate) fn from_key(size: Size, key: Key) -> Option<Self> {
        let Placement { white_king, rook, black_king } = Placement::from_key(key);
        Self::new(size, white_king, rook, black_king).ok().filter(|position| position.key == key)
    }

    #[inline]
    pub(crate) const fn key(self) -> Key {
        self.key
    }

    #[inline]
    pub(crate) const fn placement(self) -> Placement {
        Placement::from_key(self.key)
    }
}

/// Prints the white king, the rook and the black king in chess notation: `Ke6 Rh7 ka8`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [king, rook, black] = [self.white_king(), self.rook(), self.black_king()]
            .map(|square| square.name(self.size));
        write!(f, "K{king} R{rook} k{black}")
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} on {}", self.size)
    }
}
