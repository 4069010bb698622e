//! White's moves.

use std::convert::Infallible;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::{Directions, Placement, Position, Size, Square, Surroundings};

pub(crate) const MOST_MOVES: usize = Size::MAX.most_moves() as usize;

impl Size {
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
        let Placement { white_king, rook, black_king } = self.placement();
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

        let free = Directions::on_board(white_king, self.size())
            .without(Directions::touching(white_king, black_king))
            .without(Directions::onto(white_king, rook));
        for to in free.squares(white_king) {
            visit(Move { piece: Piece::King, to })?;
        }
        ControlFlow::Continue(())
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

/// The coordinates that a rook at `from` reaches along one line.
#[inline]
fn slide(from: i32, blocker: Option<i32>, side: i32) -> impl Iterator<Item = i32> {
    let (first, end) = match blocker {
        Some(blocker) if blocker < from => (blocker + 1, side),
        Some(blocker) => (0, blocker),
        None => (0, side),
    };
    (first..end - 1).map(move |to| to + i32::from(to >= from))
}
