//! The neighbourhood of all boards: a change puts any piece, or none, on one square.

use super::nearest::{Candidates, NearestPieces};
use super::neighbourhood::{Dice, Neighbourhood, Tally};
use super::view::{NOBODY, Occupant};
use crate::teams::optimisers::Random;
use crate::teams::optimisers::scorer::Counted;
use crate::teams::{Board, Kind};

pub(super) struct Pieces<'a> {
    board: Board,
    teams: usize,
    kinds: &'a [Kind],
    nearest: NearestPieces,
    candidates: Candidates,
    tally: Tally,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(board: &Board, kinds: &'a [Kind]) -> Self {
        let (nearest, teams) = (NearestPieces::new(board), board.teams().len());
        let mut tally = Tally::new(teams);
        for (square, _) in board.occupied() {
            let occupant = nearest.at(square);
            tally.add(occupant.team, occupant.quarters());
            tally.attacks += nearest.view(square).attacks(occupant);
        }
        // Each attack was seen from both ends.
        tally.attacks /= 2;
        let candidates = Candidates::default();
        Self { board: board.clone(), teams, kinds, nearest, candidates, tally }
    }
}

impl Neighbourhood for Pieces<'_> {
    type Change = (usize, Occupant);

    fn tally(&self) -> Tally {
        self.tally
    }

    fn refresh(&mut self) -> u64 {
        let (nearest, dearest) = (&self.nearest, self.kinds[self.kinds.len() - 1]);
        let can_gain = |square| nearest.is_contested(square) || nearest.at(square).kind != dearest;
        self.candidates.refresh(nearest.squares(), can_gain)
    }

    #[inline]
    fn propose(&self, random: &mut Random) -> Self::Change {
        loop {
            let dice = &mut Dice::new(random);
            let (square, team) = self.candidates.suggest(&self.nearest, self.teams, dice);
            // Some draws fall past the end, on the dearest kind, as strong boards have it.
            let kind = self.kinds[dice.roll(self.kinds.len() + 2).min(self.kinds.len() - 1)];
            let new = if team == NOBODY { Occupant::NONE } else { Occupant { team, kind } };
            if new != self.nearest.at(square) {
                return (square, new);
            }
        }
    }

    #[inline]
    fn evaluate(&self, (square, new): Self::Change, _: Counted) -> Tally {
        let (view, old) = (self.nearest.view(square), self.nearest.at(square));
        let mut tally = self.tally;
        tally.attacks += view.attacks(new) - view.attacks(old);
        tally.add(old.team, -old.quarters());
        tally.add(new.team, new.quarters());
        tally
    }

    fn commit(&mut self, (square, new): Self::Change, tally: Tally) {
        self.nearest.set(square, new);
        self.board.cells[square] = new.piece();
        self.tally = tally;
    }

    fn board(&self) -> Board {
        self.board.clone()
    }
}
