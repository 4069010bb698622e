//! The neighbourhood of territories: a change gives one square to a team, or empties it.
//!
//! Kinds are not searched. A piece blocks the same lines whatever its kind, so each can simply be
//! the kind that is worth most after paying for its attacks. At a price above any piece's value,
//! that is the dearest kind that attacks no enemy.

use std::iter;

use super::nearest::{Candidates, NearestPieces};
use super::neighbourhood::{Dice, Neighbourhood, Tally};
use super::view::{DIAGONALS, Directions, LEAPS, NOBODY, Occupant, STRAIGHTS, View};
use crate::teams::optimisers::Random;
use crate::teams::optimisers::scorer::Counted;
use crate::teams::{Board, Kind, Score};

pub(super) struct Territory {
    blank: Board,
    teams: usize,
    /// By exposure.
    fits: Vec<Fit>,
    /// Only the teams of its pieces mean anything.
    nearest: NearestPieces,
    candidates: Candidates,
    /// 0 for an empty square.
    exposures: Vec<Exposure>,
    /// Here a mutual attack counts twice, so the tally is a score only when there is none.
    tally: Tally,
}

impl Territory {
    pub(super) fn new(board: &Board, kinds: &[Kind], price: u16) -> Self {
        let (nearest, teams) = (NearestPieces::new(board), board.teams().len());
        let fits: Vec<_> = (0..EXPOSURES).map(|it| Fit::best(it, kinds, price)).collect();
        let mut tally = Tally::new(teams);
        let mut exposures = vec![0; nearest.squares()];
        for (square, piece) in board.occupied() {
            exposures[square] = Hostility::of(nearest.view(square), piece.team as u8).exposure();
            let fit = fits[exposures[square] as usize];
            tally.add(piece.team as u8, fit.quarters.into());
            tally.attacks += i32::from(fit.attacks);
        }
        let candidates = Candidates::default();
        Self { blank: board.cleared(), teams, fits, nearest, candidates, exposures, tally }
    }

    /// The exposure of `team` on `square`, and how the change shifts those of other squares.
    #[inline]
    fn effect(
        nearest: &NearestPieces,
        square: usize,
        team: u8,
    ) -> (Exposure, impl Iterator<Item = (usize, Exposure)>) {
        let view = nearest.view(square);
        let (before, after) =
            (Hostility::of(view, nearest.at(square).team), Hostility::of(view, team));
        let seen = |(direction, shift): (usize, _)| (usize::from(view.seen[direction]), shift);
        (after.exposure(), before.shifts(after).map(seen))
    }
}

impl Neighbourhood for Territory {
    type Change = (usize, u8);

    fn tally(&self) -> Tally {
        self.tally
    }

    fn refresh(&mut self) -> u64 {
        self.candidates.refresh(self.nearest.squares(), |square| self.nearest.is_contested(square))
    }

    #[inline]
    fn propose(&self, random: &mut Random) -> Self::Change {
        loop {
            let (square, team) =
                self.candidates.suggest(&self.nearest, self.teams, &mut Dice::new(random));
            if team != self.nearest.at(square).team {
                return (square, team);
            }
        }
    }

    #[inline]
    fn evaluate(&self, (square, team): Self::Change, _: Counted) -> Tally {
        let (exposure, shifts) = Self::effect(&self.nearest, square, team);
        let fit = |exposure: Exposure| self.fits[exposure as usize];
        let (old, new) = (fit(self.exposures[square]), fit(exposure));
        let mut tally = self.tally;
        tally.add(self.nearest.at(square).team, -i32::from(old.quarters));
        tally.add(team, new.quarters.into());
        tally.attacks += i32::from(new.attacks - old.attacks);
        for (other, shift) in shifts {
            let (old, new) = (fit(self.exposures[other]), fit(self.exposures[other] + shift));
            tally.add(self.nearest.at(other).team, (new.quarters - old.quarters).into());
            tally.attacks += i32::from(new.attacks - old.attacks);
        }
        tally
    }

    fn commit(&mut self, (square, team): Self::Change, tally: Tally) {
        let (exposure, shifts) = Self::effect(&self.nearest, square, team);
        self.exposures[square] = exposure;
        shifts.for_each(|(other, shift)| self.exposures[other] += shift);
        self.nearest.set(square, Occupant { team, ..Occupant::NONE });
        self.tally = tally;
    }

    fn score(&self) -> Option<Score> {
        (self.tally.attacks == 0).then(|| self.tally.score())
    }

    fn board(&self) -> Board {
        self.blank.filled(|square| {
            let kind = self.fits[self.exposures[square] as usize].kind;
            Occupant { kind, ..self.nearest.at(square) }.piece()
        })
    }
}

/// The enemies that a square bears on, counted in four digits of one number.
type Exposure = i16;

const STRAIGHT: Exposure = 1;
const DIAGONAL: Exposure = 5 * STRAIGHT;
const CORNER: Exposure = 5 * DIAGONAL;
const LEAP: Exposure = 5 * CORNER;
const EXPOSURES: Exposure = 9 * LEAP;

/// The pieces that see an enemy when they look towards a square.
#[derive(Clone, Copy)]
struct Hostility {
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
    const fn of(view: &View, team: u8) -> Self {
        let facing = view.enemies(team);
        let all = if team == NOBODY { view.opposed() } else { facing };
        Self { facing, corners: facing & view.touching & DIAGONALS, all }
    }

    /// The exposure of the square itself.
    #[inline]
    const fn exposure(self) -> Exposure {
        STRAIGHT * (self.facing & STRAIGHTS).count_ones() as Exposure
            + DIAGONAL * (self.facing & DIAGONALS).count_ones() as Exposure
            + CORNER * self.corners.count_ones() as Exposure
            + LEAP * (self.facing & LEAPS).count_ones() as Exposure
    }

    /// The directions of the pieces whose exposure is another `after` a change, and by how much.
    #[inline]
    fn shifts(self, after: Self) -> impl Iterator<Item = (usize, Exposure)> {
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
struct Fit {
    kind: Kind,
    quarters: i8,
    attacks: i8,
}

impl Fit {
    /// The one of `kinds` that is worth most at `price` for each attack.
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
