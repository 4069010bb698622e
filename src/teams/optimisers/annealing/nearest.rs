//! Which piece each square sees in each direction, and so where a change can gain.

use std::array;

use super::neighbourhood::Dice;
use super::view::{Directions, LINES, NOBODY, Occupant, STEPS, View, opposite};
use crate::teams::Board;

/// The pieces of a board, and the view from every square. Looking is one read; the rare change of a
/// square pays for that. Off the board is one more square, after the last, which stays empty.
#[derive(Debug)]
pub(super) struct NearestPieces {
    occupants: Vec<Occupant>,
    views: Vec<View>,
    /// The square one step away in each direction.
    neighbours: Vec<[u16; 16]>,
}

impl NearestPieces {
    pub(super) fn new(board: &Board) -> Self {
        let (size, outside) = (board.size(), board.cells.len());
        let step = |x: usize, y: usize, (dx, dy)| {
            let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            (if x < size && y < size { y * size + x } else { outside }) as u16
        };
        let row = |y| (0..size).map(move |x| array::from_fn(|at| step(x, y, STEPS[at])));
        let mut nearest = Self {
            occupants: board.cells.iter().chain([&None]).map(|&cell| cell.into()).collect(),
            views: vec![View::unobstructed(outside as u16); outside + 1],
            neighbours: (0..size).flat_map(row).collect(),
        };
        // A square sees its neighbour, or what that sees. Odd directions lead to earlier squares.
        (0..outside).for_each(|square| nearest.look_around(square, 1));
        (0..outside).rev().for_each(|square| nearest.look_around(square, 0));
        nearest
    }

    fn look_around(&mut self, square: usize, first: usize) {
        let mut view = self.views[square];
        for direction in (first..STEPS.len()).step_by(2) {
            let next = self.neighbours[square][direction];
            let passes = direction < LINES && !self.at(next.into()).is_piece();
            let seen = if passes { self.views[usize::from(next)].seen[direction] } else { next };
            view.show(direction, seen, self.at(seen.into()), !passes);
        }
        self.views[square] = view;
    }

    pub(super) const fn squares(&self) -> usize {
        self.neighbours.len()
    }

    #[inline]
    pub(super) fn at(&self, square: usize) -> Occupant {
        self.occupants[square]
    }

    #[inline]
    pub(super) fn view(&self, square: usize) -> &View {
        &self.views[square]
    }

    /// Whether `square` is empty, or its piece sees an enemy along a line.
    pub(super) fn is_contested(&self, square: usize) -> bool {
        let team = self.at(square).team;
        team == NOBODY || self.view(square).enemies(team) & Directions::from(u8::MAX) != 0
    }

    pub(super) fn set(&mut self, square: usize, occupant: Occupant) {
        self.occupants[square] = occupant;
        let (seen, neighbours) = (self.views[square].seen, self.neighbours[square]);
        for direction in 0..LINES {
            let back = opposite(direction);
            let shown = if occupant.is_piece() { square as u16 } else { seen[back] };
            let piece = self.at(shown.into());
            let mut next = neighbours[direction];
            self.views[usize::from(next)].show(back, shown, piece, occupant.is_piece());
            while next != seen[direction] {
                next = self.neighbours[usize::from(next)][direction];
                self.views[usize::from(next)].show(back, shown, piece, false);
            }
        }
        for (direction, &leap) in neighbours.iter().enumerate().skip(LINES) {
            self.views[usize::from(leap)].show(opposite(direction), square as u16, occupant, true);
        }
    }
}

/// A list serves for this many steps for each of its squares.
const STEPS_PER_SQUARE: u64 = 4;

/// A candidate list: the squares on which a change can gain.
///
/// On a large board most squares hold the dearest piece, deep in its own territory, and are left out.
#[derive(Debug, Default)]
pub(super) struct Candidates(Vec<u16>);

impl Candidates {
    /// Lists the squares that `can_gain`, or all if none can. Returns the steps that this serves for.
    pub(super) fn refresh(&mut self, squares: usize, can_gain: impl Fn(usize) -> bool) -> u64 {
        self.0.clear();
        self.0.extend((0..squares as u16).filter(|&square| can_gain(square.into())));
        if self.0.is_empty() {
            self.0.extend(0..squares as u16);
        }
        STEPS_PER_SQUARE * self.0.len() as u64
    }

    /// A square and a team, or [`NOBODY`], to try there: most often a team in its sight.
    #[inline]
    pub(super) fn suggest(
        &self,
        nearest: &NearestPieces,
        teams: usize,
        dice: &mut Dice,
    ) -> (usize, u8) {
        let square = usize::from(self.0[dice.roll(self.0.len())]);
        let in_sight = nearest.at(nearest.view(square).seen[dice.roll(8)].into()).team;
        let any = dice.roll(teams) as u8;
        (
            square,
            [in_sight, in_sight, in_sight, in_sight, in_sight, any, NOBODY, NOBODY][dice.roll(8)],
        )
    }
}
