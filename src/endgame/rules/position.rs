//! Legal positions, and White's moves from them.

use std::convert::Infallible;
use std::fmt;
use std::ops::{ControlFlow, Range};

use arrayvec::ArrayVec;

use super::{Directions, Key, Placement, Size, Square, Surroundings};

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

pub(crate) const MOST_MOVES: usize = Size::MAX.most_moves() as usize;

impl Size {
    /// The numbers that [`Move::action`] gives on this board.
    pub(crate) const fn actions(self) -> usize {
        8 + 2 * self.get() as usize
    }

    /// No position on this board gives White more moves.
    pub(crate) const fn most_moves(self) -> u32 {
        8 + 2 * (self.get() as u32 - 1)
    }
}

/// One of White's two pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Piece {
    /// The white king.
    King,
    /// The white rook.
    Rook,
}

/// A move by White.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    /// The piece that moves.
    pub piece: Piece,
    /// The square that it moves to.
    pub to: Square,
}

impl Move {
    /// The squares that it goes from and to in `position`, as in `h7c7`.
    pub(crate) fn uci(self, position: Position) -> String {
        position.square_of(self.piece).name(position.size()) + &self.to.name(position.size())
    }

    /// Its number in `position`, below [`Size::actions`]. 0 to 7 move the king in reading order, and
    /// the others take the rook to a column and then to a row. This is a format.
    #[inline]
    pub(crate) fn action(self, position: Position) -> usize {
        let (from, to) = (position.square_of(self.piece), self.to);
        let number = match self.piece {
            Piece::King => {
                // Of the nine squares around it, the fifth is its own.
                let square = 3 * (to.row() - from.row() + 1) + to.column() - from.column() + 1;
                square - i32::from(square > 4)
            }
            Piece::Rook if to.row() == from.row() => 8 + to.column(),
            Piece::Rook => 8 + position.size().side() + to.row(),
        };
        number as usize
    }

    /// The move in algebraic notation, without a sign for check.
    pub(crate) fn name(self, size: Size) -> String {
        let piece = match self.piece {
            Piece::King => 'K',
            Piece::Rook => 'R',
        };
        format!("{piece}{}", self.to.name(size))
    }
}

impl Placement {
    #[inline]
    pub(crate) fn after(self, white: Move) -> Self {
        match white.piece {
            Piece::King => Self { white_king: white.to, ..self },
            Piece::Rook => Self { rook: white.to, ..self },
        }
    }

    /// The move that takes White's pieces to where they stand in `later`.
    pub(crate) fn move_to(self, later: Self) -> Move {
        if later.white_king == self.white_king {
            Move { piece: Piece::Rook, to: later.rook }
        } else {
            Move { piece: Piece::King, to: later.white_king }
        }
    }
}

impl Position {
    /// White's legal moves: the rook's along its row and column, then the king's.
    #[must_use]
    pub fn moves(self) -> impl ExactSizeIterator<Item = Move> {
        let mut moves = ArrayVec::<Move, MOST_MOVES>::new();
        let ControlFlow::Continue(()) = self.visit_moves(|white| {
            moves.push(white);
            ControlFlow::<Infallible>::Continue(())
        });
        moves.into_iter()
    }

    /// As [`Self::moves`]. With `visit` inlined in each loop, all that the moves of one loop have
    /// in common is worked out once.
    #[inline]
    pub(crate) fn visit_moves<B>(
        self,
        mut visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Placement { white_king, rook, .. } = self.placement();
        let side = self.size().side();

        // Black is not in check, so only the white king can stand in the rook's way.
        let on_row = (white_king.row() == rook.row()).then_some(white_king.column());
        for column in slide(rook.column(), on_row, side) {
            visit(Move { piece: Piece::Rook, to: Square::at(column, rook.row()) })?;
        }
        let on_column = (white_king.column() == rook.column()).then_some(white_king.row());
        for row in slide(rook.row(), on_column, side) {
            visit(Move { piece: Piece::Rook, to: Square::at(rook.column(), row) })?;
        }

        for to in self.king_steps().squares(white_king) {
            visit(Move { piece: Piece::King, to })?;
        }
        ControlFlow::Continue(())
    }

    /// The bit of each legal move's [number](Move::action).
    #[inline]
    pub(crate) fn legal_actions(self) -> u64 {
        let Placement { white_king, rook, .. } = self.placement();
        let side = self.size().side();
        let line = |from: i32, blocker: Option<i32>| {
            let Range { start, end } = reach(from, blocker, side);
            ((1_u64 << end) - (1 << start)) & !(1 << from)
        };
        let columns =
            line(rook.column(), (white_king.row() == rook.row()).then_some(white_king.column()));
        let rows =
            line(rook.row(), (white_king.column() == rook.column()).then_some(white_king.row()));
        // Of the nine squares around the king, the fifth is its own.
        let around = u64::from(self.king_steps().bits());
        (around & 0b1111) | (around >> 5) << 4 | columns << 8 | rows << (8 + side)
    }

    /// The move with this [number](Move::action), if it is legal.
    #[inline]
    pub(crate) fn move_of(self, action: usize) -> Option<Move> {
        if action >= self.size().actions() || self.legal_actions() >> action & 1 == 0 {
            return None;
        }
        let (rook, line, side) = (self.rook(), action as i32 - 8, self.size().side());
        Some(if line < 0 {
            let square = action as i32 + i32::from(action >= 4);
            Move {
                piece: Piece::King,
                to: self.white_king().shifted(square % 3 - 1, square / 3 - 1),
            }
        } else if line < side {
            Move { piece: Piece::Rook, to: Square::at(line, rook.row()) }
        } else {
            Move { piece: Piece::Rook, to: Square::at(rook.column(), line - side) }
        })
    }

    #[inline]
    fn king_steps(self) -> Directions {
        let Placement { white_king, rook, black_king } = self.placement();
        Directions::on_board(white_king, self.size())
            .without(Directions::touching(white_king, black_king))
            .without(Directions::onto(white_king, rook))
    }

    /// The square that `piece` stands on.
    #[must_use]
    pub const fn square_of(self, piece: Piece) -> Square {
        match piece {
            Piece::King => self.white_king(),
            Piece::Rook => self.rook(),
        }
    }

    /// Where the black king could go if it were to move.
    pub(crate) fn safe_squares(self) -> impl Iterator<Item = Square> {
        Surroundings::of(self.placement()).safe(self.size()).squares(self.black_king())
    }

    /// Where the black king may go after White's legal move, an unguarded rook's square included.
    pub fn safe_squares_after(self, white: Move) -> impl Iterator<Item = Square> {
        let safe = Surroundings::of(self.placement().after(white)).safe(self.size());
        safe.squares(self.black_king())
    }
}

/// The coordinates that a rook at `from` reaches along one line, with its own.
#[inline]
const fn reach(from: i32, blocker: Option<i32>, side: i32) -> Range<i32> {
    match blocker {
        Some(blocker) if blocker < from => blocker + 1..side,
        Some(blocker) => 0..blocker,
        None => 0..side,
    }
}

/// The same without its own.
#[inline]
fn slide(from: i32, blocker: Option<i32>, side: i32) -> impl Iterator<Item = i32> {
    let Range { start, end } = reach(from, blocker, side);
    (start..end - 1).map(move |to| to + i32::from(to >= from))
}
