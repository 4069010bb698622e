//! Which piece each square sees in each direction.

use std::array;

use super::occupant::{NOBODY, Occupant};
use super::view::{Directions, LINES, STEPS, View, opposite};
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
