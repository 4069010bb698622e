//! Which piece each square sees in each direction.

use rand::RngExt;

use super::Random;
use super::fitness::NOBODY;
use crate::teams::Board;

/// Each direction is next to its opposite, and the straight ones come first.
const LINES: [(isize, isize); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];
const LEAPS: [(isize, isize); 8] =
    [(1, 2), (-1, 2), (1, -2), (-1, -2), (2, 1), (-2, 1), (2, -1), (-2, -1)];

pub(super) const fn opposite(direction: usize) -> usize {
    direction ^ 1
}

pub(super) const fn is_diagonal(direction: usize) -> bool {
    direction >= 4
}

/// The squares that matter to one square. Off the board is one more square, after the last.
#[derive(Debug, Clone, Copy)]
pub(super) struct View {
    /// The nearest piece in each direction.
    pub seen: [u16; 8],
    /// The neighbour in each direction.
    pub adjacent: [u16; 8],
    /// A knight's moves.
    pub leaps: [u16; 8],
}

/// The views from all squares. Looking is one read; the rare change of a square pays for that.
#[derive(Debug)]
pub(super) struct NearestPieces(Vec<View>);

impl NearestPieces {
    /// The views on `board` with its pieces taken off.
    pub(super) fn unobstructed(board: &Board) -> Self {
        let (size, outside) = (board.size(), board.cells.len());
        let view = |square: usize| {
            let step = |(dx, dy)| {
                let (x, y) = (
                    (square % size).wrapping_add_signed(dx),
                    (square / size).wrapping_add_signed(dy),
                );
                (if x < size && y < size { y * size + x } else { outside }) as u16
            };
            View { seen: [outside as u16; 8], adjacent: LINES.map(step), leaps: LEAPS.map(step) }
        };
        Self((0..outside).map(view).collect())
    }

    pub(super) fn view(&self, square: usize) -> &View {
        &self.0[square]
    }

    /// A random square and a team, or [`NOBODY`], to try there: most often a team in its sight.
    pub(super) fn suggest(
        &self,
        teams: usize,
        team_at: impl Fn(usize) -> u8,
        random: &mut Random,
    ) -> (usize, u8) {
        let square = random.random_range(0..self.0.len() as u32) as usize;
        let team = match random.random_range(0..16_u32) as usize {
            direction @ 0..8 => team_at(self.0[square].seen[direction].into()),
            8..12 => random.random_range(0..teams as u8),
            _ => NOBODY,
        };
        (square, team)
    }

    pub(super) fn set_occupied(&mut self, square: usize, occupied: bool) {
        let View { seen, adjacent, .. } = self.0[square];
        for direction in 0..LINES.len() {
            let back = opposite(direction);
            let shown = if occupied { square as u16 } else { seen[back] };
            let mut next = adjacent[direction];
            while let Some(view) = self.0.get_mut(usize::from(next)) {
                view.seen[back] = shown;
                if next == seen[direction] {
                    break;
                }
                next = view.adjacent[direction];
            }
        }
    }
}

impl View {
    pub(super) const fn touches(&self, direction: usize) -> bool {
        self.seen[direction] == self.adjacent[direction]
    }
}
