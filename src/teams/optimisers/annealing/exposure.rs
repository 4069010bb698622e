//! The enemies that a square bears on, and the best piece to face them.

use std::iter;

use super::occupant::NOBODY;
use super::view::{DIAGONALS, Directions, LEAPS, STRAIGHTS, View};
use crate::teams::Kind;

/// The enemies that a square bears on, counted in four digits of one number.
pub(super) type Exposure = i16;

const STRAIGHT: Exposure = 1;
const DIAGONAL: Exposure = 5 * STRAIGHT;
const CORNER: Exposure = 5 * DIAGONAL;
const LEAP: Exposure = 5 * CORNER;
const EXPOSURES: Exposure = 9 * LEAP;

/// The pieces that see an enemy when they look towards a square.
#[derive(Clone, Copy)]
pub(super) struct Hostility {
    /// Those whose enemy is on the square.
    facing: Directions,
    /// Those of them that touch it at a corner.
    corners: Directions,
    /// Those whose enemy is on it or, if it is empty, beyond it.
    all: Directions,
}

impl Hostility {
    /// If the square with this view belonged to `team`.
    #[inline]
    pub(super) const fn of(view: &View, team: u8) -> Self {
        let facing = view.enemies(team);
        let all = if team == NOBODY { view.opposed() } else { facing };
        Self { facing, corners: facing & view.touching & DIAGONALS, all }
    }

    /// The exposure of the square itself.
    #[inline]
    pub(super) const fn exposure(self) -> Exposure {
        STRAIGHT * (self.facing & STRAIGHTS).count_ones() as Exposure
            + DIAGONAL * (self.facing & DIAGONALS).count_ones() as Exposure
            + CORNER * self.corners.count_ones() as Exposure
            + LEAP * (self.facing & LEAPS).count_ones() as Exposure
    }

    /// The directions of the pieces whose exposure is another `after` a change, and by how much.
    #[inline]
    pub(super) fn shifts(self, after: Self) -> impl Iterator<Item = (usize, Exposure)> {
        let mut changed = self.all ^ after.all | self.corners ^ after.corners;
        iter::from_fn(move || {
            let direction = (changed != 0).then_some(changed.trailing_zeros() as usize)?;
            changed &= changed - 1;
            let has = |set: Directions| (set >> direction & 1) as Exposure;
            let digit = [STRAIGHT, DIAGONAL, LEAP, LEAP][direction / 4];
            let corner = CORNER * (has(after.corners) - has(self.corners));
            Some((direction, digit * (has(after.all) - has(self.all)) + corner))
        })
    }
}

/// The best piece for an exposure.
#[derive(Debug, Clone, Copy)]
#[repr(align(4))]
pub(super) struct Fit {
    pub kind: Kind,
    pub quarters: i8,
    pub attacks: i8,
}

impl Fit {
    /// For every exposure, the one of `kinds` that is worth most at `price` for each attack.
    pub(super) fn table(kinds: &[Kind], price: u16) -> Vec<Self> {
        (0..EXPOSURES).map(|exposure| Self::best(exposure, kinds, price)).collect()
    }

    fn best(exposure: Exposure, kinds: &[Kind], price: u16) -> Self {
        let [straight, diagonal, corner] =
            [STRAIGHT, DIAGONAL, CORNER].map(|digit| exposure / digit % 5);
        let by_kind = [corner, exposure / LEAP, diagonal, straight, straight + diagonal];
        let fit = |&kind: &Kind| Self {
            kind,
            quarters: kind.value().quarters() as i8,
            attacks: by_kind[kind as usize] as i8,
        };
        let profit =
            |fit: &Self| i32::from(fit.quarters) - i32::from(price) * i32::from(fit.attacks);
        kinds.iter().map(fit).max_by_key(profit).expect("settings allow some kind")
    }
}
