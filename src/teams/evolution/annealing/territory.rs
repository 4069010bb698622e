//! The neighbourhood of territories: a change gives one square to a team, or empties it.
//!
//! Kinds are not searched. A piece blocks the same lines whatever its kind, so each can simply be
//! the kind that is worth most after paying for its attacks. At a price above any piece's value,
//! that is the dearest kind that attacks no enemy.

use super::fitness::{NOBODY, Tally, are_enemies};
use super::nearest::{NearestPieces, is_diagonal, opposite};
use super::{Counted, Neighbourhood, Random};
use crate::teams::{Board, Kind, Piece, Score};

/// The enemies that a square bears on, counted in four digits of one number.
type Exposure = i16;

const STRAIGHT: Exposure = 1;
const DIAGONAL: Exposure = 5 * STRAIGHT;
const CORNER: Exposure = 5 * DIAGONAL;
const LEAP: Exposure = 5 * CORNER;
const EXPOSURES: Exposure = 9 * LEAP;

/// The best piece for an exposure.
#[derive(Debug, Clone, Copy)]
struct Fit {
    kind: Kind,
    quarters: u8,
    attacks: u8,
}

impl Fit {
    fn best(exposure: Exposure, kinds: &[Kind], price: u16) -> Self {
        let [straight, diagonal, corner] =
            [STRAIGHT, DIAGONAL, CORNER].map(|digit| exposure / digit % 5);
        let attacks = |kind| match kind {
            Kind::Pawn => corner,
            Kind::Knight => exposure / LEAP,
            Kind::Bishop => diagonal,
            Kind::Rook => straight,
            Kind::Queen => straight + diagonal,
        };
        let fit = |&kind: &Kind| Self {
            kind,
            quarters: kind.value().quarters() as u8,
            attacks: attacks(kind) as u8,
        };
        let profit =
            |fit: &Self| i32::from(fit.quarters) - i32::from(price) * i32::from(fit.attacks);
        kinds.iter().map(fit).max_by_key(profit).expect("settings allow some kind")
    }
}

pub(super) struct Territory {
    blank: Board,
    fits: Vec<Fit>,
    nearest: NearestPieces,
    teams: Vec<u8>,
    /// 0 for an empty square.
    exposures: Vec<Exposure>,
    /// Here a mutual attack counts twice, so the tally is a score only when there is none.
    tally: Tally,
}

/// What a square's new team does to the exposures.
pub(super) struct Effect {
    square: usize,
    team: u8,
    exposure: Exposure,
    /// For the pieces that it sees, and for those a knight's move away.
    shifts: [[Exposure; 8]; 2],
}

impl Territory {
    pub(super) fn new(board: &Board, kinds: &[Kind], price: u16) -> Self {
        let mut territory = Self {
            blank: board.cleared(),
            fits: (0..EXPOSURES).map(|exposure| Fit::best(exposure, kinds, price)).collect(),
            nearest: NearestPieces::unobstructed(board),
            teams: vec![NOBODY; board.cells.len() + 1],
            exposures: vec![0; board.cells.len() + 1],
            tally: Tally::default(),
        };
        for (square, piece) in board.occupied() {
            let (effect, tally) = territory.effect_of(square, piece.team as u8);
            territory.commit(effect, tally);
        }
        territory
    }

    fn effect_of(&self, square: usize, team: u8) -> (Effect, Tally) {
        let (view, old) = (self.nearest.view(square), self.teams[square]);
        let team_at = |square: u16| self.teams[usize::from(square)];
        let enmity = |a, b| Exposure::from(are_enemies(a, b));
        let mut effect = Effect { square, team, exposure: 0, shifts: [[0; 8]; 2] };
        let mut tally = self.tally;
        let seen = view.seen.map(team_at);
        for (direction, &other) in seen.iter().enumerate() {
            let (far, corner) =
                if is_diagonal(direction) { (DIAGONAL, CORNER) } else { (STRAIGHT, 0) };
            let near = far + corner * Exposure::from(view.touches(direction));
            let past = far * enmity(other, seen[opposite(direction)]);
            let facing = |team| if team == NOBODY { past } else { near * enmity(other, team) };
            effect.exposure += near * enmity(other, team);
            effect.shifts[0][direction] = facing(team) - facing(old);
        }
        for (shift, other) in effect.shifts[1].iter_mut().zip(view.leaps.map(team_at)) {
            effect.exposure += LEAP * enmity(other, team);
            *shift = LEAP * (enmity(other, team) - enmity(other, old));
        }
        for (others, shifts) in [&view.seen, &view.leaps].into_iter().zip(&effect.shifts) {
            for (&other, shift) in others.iter().zip(shifts) {
                let exposure = self.exposures[usize::from(other)];
                self.count(&mut tally, -1, team_at(other), exposure);
                self.count(&mut tally, 1, team_at(other), exposure + shift);
            }
        }
        self.count(&mut tally, -1, old, self.exposures[square]);
        self.count(&mut tally, 1, team, effect.exposure);
        (effect, tally)
    }

    fn count(&self, tally: &mut Tally, sign: i32, team: u8, exposure: Exposure) {
        let fit = self.fits[exposure as usize];
        tally.add(team, sign * i32::from(fit.quarters));
        tally.attacks += sign * i32::from(fit.attacks);
    }
}

impl Neighbourhood for Territory {
    type Change = (usize, u8);
    type Effect = Effect;

    fn tally(&self) -> Tally {
        self.tally
    }

    fn propose(&self, random: &mut Random) -> Self::Change {
        loop {
            let (square, team) =
                self.nearest.suggest(self.blank.teams().len(), |at| self.teams[at], random);
            if team != self.teams[square] {
                return (square, team);
            }
        }
    }

    fn evaluate(&self, (square, team): Self::Change, _: Counted) -> (Effect, Tally) {
        self.effect_of(square, team)
    }

    fn commit(&mut self, Effect { square, team, exposure, shifts }: Effect, tally: Tally) {
        let view = self.nearest.view(square);
        for (&other, shift) in view.seen.iter().chain(&view.leaps).zip(shifts.as_flattened()) {
            self.exposures[usize::from(other)] += shift;
        }
        if (self.teams[square] == NOBODY) != (team == NOBODY) {
            self.nearest.set_occupied(square, team != NOBODY);
        }
        self.teams[square] = team;
        self.exposures[square] = exposure;
        self.tally = tally;
    }

    fn score(&self) -> Option<Score> {
        (self.tally.attacks == 0).then(|| self.tally.score(self.blank.teams().len()))
    }

    fn board(&self) -> Board {
        self.blank.filled(|square| {
            let team = *self.blank.teams().get(usize::from(self.teams[square]))?;
            Some(Piece { team, kind: self.fits[self.exposures[square] as usize].kind })
        })
    }
}
