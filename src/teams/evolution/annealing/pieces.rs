//! The neighbourhood of all boards: a change puts any piece, or none, on one square.

use rand::RngExt;

use super::fitness::{NOBODY, Tally, are_enemies};
use super::nearest::{NearestPieces, is_diagonal, opposite};
use super::{Counted, Neighbourhood, Random};
use crate::teams::piece::Reach;
use crate::teams::{Board, Kind, Piece, Score};

/// A square's content, in the form that the inner loop wants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Occupant {
    team: u8,
    reach: Reach,
    quarters: u8,
    kind: Kind,
}

impl Occupant {
    const NONE: Self = Self::new(NOBODY, Kind::Pawn);

    const fn new(team: u8, kind: Kind) -> Self {
        Self { team, reach: kind.reach(), quarters: kind.value().quarters() as u8, kind }
    }

    const fn is_piece(self) -> bool {
        self.team != NOBODY
    }

    /// 1 if the two are an attacking pair when they face each other in these `ways`, else 0.
    fn clash(self, other: Self, ways: Reach) -> i32 {
        i32::from(are_enemies(self.team, other.team) & self.reach.or(other.reach).meets(ways))
    }
}

pub(super) struct Pieces<'a> {
    blank: Board,
    kinds: &'a [Kind],
    nearest: NearestPieces,
    occupants: Vec<Occupant>,
    tally: Tally,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(board: &Board, kinds: &'a [Kind]) -> Self {
        let mut pieces = Self {
            blank: board.cleared(),
            kinds,
            nearest: NearestPieces::unobstructed(board),
            occupants: vec![Occupant::NONE; board.cells.len() + 1],
            tally: Tally::default(),
        };
        for (square, piece) in board.occupied() {
            let occupant = Occupant::new(piece.team as u8, piece.kind);
            pieces.commit((square, occupant), pieces.tally_with(square, occupant));
        }
        pieces
    }

    fn tally_with(&self, square: usize, new: Occupant) -> Tally {
        let (view, old) = (self.nearest.view(square), self.occupants[square]);
        let at = |square: u16| self.occupants[usize::from(square)];
        let gain = |other, ways| new.clash(other, ways) - old.clash(other, ways);
        let opened = i32::from(old.is_piece()) - i32::from(new.is_piece());
        let mut tally = self.tally;
        for ahead in [0, 2, 4, 6] {
            let behind = opposite(ahead);
            let ways = |touching| {
                if is_diagonal(ahead) { Reach::diagonal(touching) } else { Reach::STRAIGHT }
            };
            let (a, b) = (at(view.seen[ahead]), at(view.seen[behind]));
            tally.attacks +=
                gain(a, ways(view.touches(ahead))) + gain(b, ways(view.touches(behind)));
            tally.attacks += opened * a.clash(b, ways(false));
        }
        tally.attacks += view.leaps.iter().map(|&leap| gain(at(leap), Reach::LEAP)).sum::<i32>();
        tally.add(old.team, -i32::from(old.quarters));
        tally.add(new.team, new.quarters.into());
        tally
    }
}

impl Neighbourhood for Pieces<'_> {
    type Change = (usize, Occupant);
    type Effect = Self::Change;

    fn tally(&self) -> Tally {
        self.tally
    }

    fn propose(&self, random: &mut Random) -> Self::Change {
        let team_at = |square: usize| self.occupants[square].team;
        loop {
            let (square, team) = self.nearest.suggest(self.blank.teams().len(), team_at, random);
            // Half of the draws fall past the end, on the dearest kind, as strong boards have it.
            let draw = random.random_range(0..2 * self.kinds.len() as u32) as usize;
            let kind = self.kinds[draw.min(self.kinds.len() - 1)];
            let new = if team == NOBODY { Occupant::NONE } else { Occupant::new(team, kind) };
            if new != self.occupants[square] {
                return (square, new);
            }
        }
    }

    fn evaluate(&self, (square, new): Self::Change, _: Counted) -> (Self::Effect, Tally) {
        ((square, new), self.tally_with(square, new))
    }

    fn commit(&mut self, (square, new): Self::Change, tally: Tally) {
        if self.occupants[square].is_piece() != new.is_piece() {
            self.nearest.set_occupied(square, new.is_piece());
        }
        self.occupants[square] = new;
        self.tally = tally;
    }

    fn score(&self) -> Option<Score> {
        Some(self.tally.score(self.blank.teams().len()))
    }

    fn board(&self) -> Board {
        self.blank.filled(|square| {
            let Occupant { team, kind, .. } = self.occupants[square];
            Some(Piece { team: *self.blank.teams().get(usize::from(team))?, kind })
        })
    }
}
