//! The neighbourhood of peaceable queens: a change gives a whole line to another team.
//!
//! With queens alone nothing can shield a piece, so every row, column and diagonal may as well have
//! a team, and a square whose four lines agree holds a queen. Every such board is peaceful.

use super::neighbourhood::{Dice, Neighbourhood, Tally};
use crate::teams::optimisers::Random;
use crate::teams::optimisers::scorer::Counted;
use crate::teams::{Board, Kind, Piece};

const QUEEN: i32 = Kind::Queen.value().quarters() as i32;

/// Rows, columns and both kinds of diagonal: what x and y add to a line's number, and a step along it.
const FAMILIES: [[(isize, isize); 2]; 4] =
    [[(0, 1), (1, 0)], [(1, 0), (0, 1)], [(1, 1), (1, -1)], [(1, -1), (1, 1)]];

/// With each step along a line, the number of a line that crosses it goes up by 1, down by 1 or up
/// by 2. For each case a family's lines have an order in which those that cross are neighbours.
const fn bits(number: usize) -> [usize; 3] {
    [number, 127 - number, number / 2 + 64 * (number % 2)]
}

/// The lines of one team: a set for each family, in each of the three orders.
type Holdings = [[u128; 3]; 4];

struct Line {
    family: usize,
    number: usize,
    /// One bit for each of its squares.
    squares: u64,
    /// For each other family: that family, the order, and the bit of the line through the first square.
    crossings: [(u8, u8, u8); 3],
    team: usize,
}

pub(super) struct Lines {
    blank: Board,
    all: Vec<Line>,
    holdings: Vec<Holdings>,
    tally: Tally,
}

/// The number of the line of `family` through a square.
const fn number(family: usize, (x, y): (isize, isize), size: isize) -> usize {
    let (by_x, by_y) = FAMILIES[family][0];
    (by_x * x + by_y * y + if by_y < 0 { size - 1 } else { 0 }) as usize
}

impl Line {
    /// The line of `family` that begins on `first`, if one does. It goes to the team of its last piece.
    fn beginning(board: &Board, family: usize, first: (isize, isize)) -> Option<Self> {
        let (size, (dx, dy)) = (board.size() as isize, FAMILIES[family][1]);
        let cell = |step: isize| {
            let (x, y) = (first.0 + step * dx, first.1 + step * dy);
            ((0..size).contains(&x) && (0..size).contains(&y))
                .then(|| board.cells[(y * size + x) as usize])
        };
        if cell(-1).is_some() {
            return None;
        }
        let cells = || (0..size).map_while(cell);
        let crossing = |other: usize| {
            let (by_x, by_y) = FAMILIES[other][0];
            let order = match by_x * dx + by_y * dy {
                1 => 0,
                -1 => 1,
                _ => 2,
            };
            (other as u8, order as u8, bits(number(other, first, size))[order] as u8)
        };
        let number = number(family, first, size);
        let unclaimed = number % board.teams().len();
        Some(Self {
            family,
            number,
            squares: u64::MAX >> (64 - cells().count()),
            crossings: [1, 2, 3].map(|offset| crossing((family + offset) % FAMILIES.len())),
            team: cells().flatten().last().map_or(unclaimed, |piece| piece.team as usize),
        })
    }

    /// The queens that a team with these holdings would have on this line, one bit for each.
    #[inline]
    fn queens(&self, holdings: &Holdings) -> u64 {
        let held = |(family, order, bit): (u8, u8, u8)| {
            (holdings[usize::from(family)][usize::from(order)] >> bit) as u64
        };
        let [a, b, c] = self.crossings;
        self.squares & held(a) & held(b) & held(c)
    }

    fn toggle(&self, holdings: &mut Holdings) {
        for (set, bit) in holdings[self.family].iter_mut().zip(bits(self.number)) {
            *set ^= 1 << bit;
        }
    }
}

impl Lines {
    /// The queens of a peaceful `board` all stay.
    pub(super) fn new(board: &Board) -> Self {
        let (size, teams) = (board.size() as isize, board.teams().len());
        let starts = itertools::iproduct!(0..FAMILIES.len(), 0..size, 0..size);
        let lines: Vec<_> =
            starts.filter_map(|(family, y, x)| Line::beginning(board, family, (x, y))).collect();
        let mut holdings = vec![Holdings::default(); teams];
        for line in &lines {
            line.toggle(&mut holdings[line.team]);
        }
        let mut tally = Tally::new(teams);
        for row in &lines[..board.size()] {
            tally.add(row.team as u8, QUEEN * row.queens(&holdings[row.team]).count_ones() as i32);
        }
        Self { blank: board.cleared(), all: lines, holdings, tally }
    }
}

impl Neighbourhood for Lines {
    type Change = (usize, usize);

    fn tally(&self) -> Tally {
        self.tally
    }

    #[inline]
    fn propose(&self, random: &mut Random) -> Self::Change {
        let (mut dice, teams) = (Dice::new(random), self.holdings.len());
        let (line, other) = (dice.roll(self.all.len()), dice.roll(teams - 1));
        (line, other + usize::from(other >= self.all[line].team))
    }

    #[inline]
    fn evaluate(&self, (line, team): Self::Change, _: Counted) -> Tally {
        let (line, mut tally) = (&self.all[line], self.tally);
        let worth = |team: usize| QUEEN * line.queens(&self.holdings[team]).count_ones() as i32;
        tally.add(line.team as u8, -worth(line.team));
        tally.add(team as u8, worth(team));
        tally
    }

    fn commit(&mut self, (line, team): Self::Change, tally: Tally) {
        let line = &mut self.all[line];
        line.toggle(&mut self.holdings[line.team]);
        line.toggle(&mut self.holdings[team]);
        (line.team, self.tally) = (team, tally);
    }

    fn board(&self) -> Board {
        let size = self.blank.size();
        self.blank.filled(|square| {
            let row = &self.all[square / size];
            let queen = Piece { team: self.blank.teams()[row.team], kind: Kind::Queen };
            (row.queens(&self.holdings[row.team]) >> (square % size) & 1 == 1).then_some(queen)
        })
    }
}
