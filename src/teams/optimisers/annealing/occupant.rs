//! A square's content, in the form that the inner loops want.

use strum::VariantArray;

use super::view::{DIAGONALS, Directions, LEAPS, STRAIGHTS};
use crate::teams::{Kind, Piece, Team};

/// The teams are numbered from 0, and an empty square has this number.
pub(super) const NOBODY: u8 = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Occupant {
    pub team: u8,
    pub kind: Kind,
}

impl Occupant {
    pub(super) const NONE: Self = Self { team: NOBODY, kind: Kind::Pawn };

    #[inline]
    pub(super) const fn is_piece(self) -> bool {
        self.team != NOBODY
    }

    #[inline]
    pub(super) const fn quarters(self) -> i32 {
        self.kind.value().quarters() as i32
    }

    /// The directions in which it attacks, if its neighbours are in the directions `touching`.
    #[inline]
    pub(super) const fn reach(self, touching: Directions) -> Directions {
        const FAR: [Directions; 5] = [0, LEAPS, DIAGONALS, STRAIGHTS, STRAIGHTS | DIAGONALS];
        const NEAR: [Directions; 5] = [DIAGONALS, 0, 0, 0, 0];
        FAR[self.kind as usize] | NEAR[self.kind as usize] & touching
    }

    #[inline]
    pub(super) fn piece(self) -> Option<Piece> {
        Some(Piece { team: *Team::VARIANTS.get(usize::from(self.team))?, kind: self.kind })
    }
}

impl From<Option<Piece>> for Occupant {
    fn from(cell: Option<Piece>) -> Self {
        cell.map_or(Self::NONE, |Piece { team, kind }| Self { team: team as u8, kind })
    }
}
