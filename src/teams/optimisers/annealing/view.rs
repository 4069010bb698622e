//! What one square sees, as sets of directions, so that a few operations on bits score a change.

use strum::VariantArray;

use crate::teams::{Kind, Piece, Team};

/// A set of directions: one bit for each of [`STEPS`].
pub(super) type Directions = u16;

pub(super) const STRAIGHTS: Directions = 0x000f;
pub(super) const DIAGONALS: Directions = 0x00f0;
pub(super) const LEAPS: Directions = 0xff00;
/// The directions before this one are lines, and the rest a knight's moves.
pub(super) const LINES: usize = 8;

/// Each direction that leads to later squares is followed by its opposite.
#[rustfmt::skip]
pub(super) const STEPS: [(isize, isize); 16] = [
    (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (-1, 1), (1, -1),
    (1, 2), (-1, -2), (-1, 2), (1, -2), (2, 1), (-2, -1), (-2, 1), (2, -1),
];
/// One direction of each line.
const AHEAD: Directions = 0x0055;

pub(super) const fn opposite(direction: usize) -> usize {
    direction ^ 1
}

/// The teams are numbered from 0, and an empty square has this number.
pub(super) const NOBODY: u8 = 7;

/// A square's content, in the form that the inner loops want.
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

/// The set of the pieces that attack the square. Sets 0 to 4 are those of the teams.
const ATTACKERS: u8 = 5;
/// The set of those that would attack from any distance.
const SLIDERS: u8 = 6;
/// The set of all pieces. It has this number so that nobody has an enemy.
const PIECES: u8 = NOBODY;

#[derive(Debug, Clone, Copy)]
pub(super) struct View {
    /// The square of the nearest piece on each line, and the square of each leap.
    pub seen: [u16; 16],
    /// Eight sets of directions, side by side.
    sets: u128,
    /// The directions in which it sees no further than one step.
    pub touching: Directions,
}

impl View {
    pub(super) const fn unobstructed(outside: u16) -> Self {
        Self { seen: [outside; 16], sets: 0, touching: 0 }
    }

    /// Notes that `occupant`, on `square`, is what lies in `direction`.
    #[inline]
    pub(super) fn show(
        &mut self,
        direction: usize,
        square: u16,
        occupant: Occupant,
        touching: bool,
    ) {
        const FIRST_OF_EACH_SET: u64 = u64::MAX / Directions::MAX as u64;
        let touching = Directions::from(touching) << direction;
        let place = |set: u8, directions: Directions| u128::from(directions) << (16 * set);
        let piece = if occupant.is_piece() { Directions::MAX } else { 0 };
        let sets = place(occupant.team, piece)
            | place(PIECES, piece)
            | place(ATTACKERS, occupant.reach(touching))
            | place(SLIDERS, occupant.reach(0));
        let half = u128::from(FIRST_OF_EACH_SET << direction);
        self.sets ^= (self.sets ^ sets) & (half << 64 | half);
        self.touching = self.touching & !(1 << direction) | touching;
        self.seen[direction] = square;
    }

    #[inline]
    const fn set(&self, set: u8) -> Directions {
        (self.sets >> (16 * (set & PIECES))) as Directions
    }

    #[inline]
    pub(super) const fn enemies(&self, team: u8) -> Directions {
        self.set(PIECES) & !self.set(team)
    }

    /// The pieces that have an enemy beyond this square, on the same line.
    #[inline]
    pub(super) const fn opposed(&self) -> Directions {
        let lines = self.opposed_lines();
        lines | lines << 1
    }

    #[inline]
    const fn opposed_lines(&self) -> Directions {
        let both = self.sets & self.sets >> 1;
        let friends = both | both >> 16 | both >> 32 | both >> 48 | both >> 64;
        (both >> (16 * PIECES) & !friends) as Directions & AHEAD
    }

    /// The attacks that involve this square: those of its piece, or those that cross it if empty.
    #[inline]
    pub(super) const fn attacks(&self, occupant: Occupant) -> i32 {
        let own =
            self.enemies(occupant.team) & (self.set(ATTACKERS) | occupant.reach(self.touching));
        let crossing = self.opposed_lines() & (self.set(SLIDERS) | self.set(SLIDERS) >> 1);
        (if occupant.is_piece() { own } else { crossing }).count_ones() as i32
    }
}
