//! The neighbourhood of territories: a change gives one square to a team, or empties it.
//!
//! Kinds are not searched. A piece blocks the same lines whatever its kind, so each can simply be
//! the kind that is worth most after paying for its attacks. At a price above any piece's value,
//! that is the dearest kind that attacks no enemy.

use super::candidates::{Candidates, Dice};
use super::exposure::{Exposure, Fit, Hostility};
use super::nearest::NearestPieces;
use super::occupant::Occupant;
use super::{Counted, Neighbourhood, Random, Tally};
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
        let fits = Fit::table(kinds, price);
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
