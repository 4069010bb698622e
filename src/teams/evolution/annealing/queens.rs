//! The neighbourhood of peaceable queens: a change places a queen and removes the enemies on its lines.
//!
//! With queens alone nothing can shield a piece, so each line belongs to one team at most.

use rand::RngExt;

use super::fitness::{NOBODY, Tally, are_enemies};
use super::{Counted, Neighbourhood, Random};
use crate::teams::{Board, Kind, Piece, Score};

const QUEEN: i32 = Kind::Queen.value().quarters() as i32;

#[derive(Debug, Clone, Default)]
struct Line {
    /// It means nothing while the line has no queen.
    team: u8,
    queens: Vec<usize>,
}

pub(super) struct Queens {
    blank: Board,
    /// For each square its row, its column and its two diagonals.
    crossings: Vec<[u16; 4]>,
    lines: Vec<Line>,
    teams: Vec<u8>,
    tally: Tally,
}

impl Queens {
    /// Where pieces of `board` would attack each other as queens, the later one stays.
    pub(super) fn new(board: &Board) -> Self {
        let size = board.size();
        let crossing = |square: usize| {
            let (x, y) = (square % size, square / size);
            [y, size + x, 2 * size + x + y, 5 * size + x - y].map(|line| line as u16)
        };
        let mut queens = Self {
            blank: board.cleared(),
            crossings: (0..board.cells.len()).map(crossing).collect(),
            lines: vec![Line::default(); 6 * size],
            teams: vec![NOBODY; board.cells.len()],
            tally: Tally::default(),
        };
        for (square, piece) in board.occupied() {
            let team = piece.team as u8;
            queens.commit((square, team), queens.tally_with(square, team));
        }
        queens
    }

    fn tally_with(&self, square: usize, team: u8) -> Tally {
        let mut tally = self.tally;
        tally.add(team, QUEEN);
        for line in self.crossings[square].map(|line| &self.lines[usize::from(line)]) {
            tally.add(line.team, -QUEEN * line.queens.len() as i32 * i32::from(line.team != team));
        }
        // An enemy on the square itself stands on all four lines, but is lost only once.
        tally.add(self.teams[square], 3 * QUEEN * i32::from(are_enemies(self.teams[square], team)));
        tally
    }

    fn remove(&mut self, square: usize) {
        self.teams[square] = NOBODY;
        for line in self.crossings[square] {
            self.lines[usize::from(line)].queens.retain(|&queen| queen != square);
        }
    }
}

impl Neighbourhood for Queens {
    type Change = (usize, u8);
    type Effect = Self::Change;

    fn tally(&self) -> Tally {
        self.tally
    }

    fn propose(&self, random: &mut Random) -> Self::Change {
        loop {
            let square = random.random_range(0..self.teams.len() as u32) as usize;
            let team = random.random_range(0..self.blank.teams().len() as u8);
            if team != self.teams[square] {
                return (square, team);
            }
        }
    }

    fn evaluate(&self, (square, team): Self::Change, _: Counted) -> (Self::Effect, Tally) {
        ((square, team), self.tally_with(square, team))
    }

    fn commit(&mut self, (square, team): Self::Change, tally: Tally) {
        let crossing = self.crossings[square].map(usize::from);
        for line in crossing {
            while self.lines[line].team != team
                && let Some(&enemy) = self.lines[line].queens.last()
            {
                self.remove(enemy);
            }
        }
        for line in crossing {
            self.lines[line].team = team;
            self.lines[line].queens.push(square);
        }
        self.teams[square] = team;
        self.tally = tally;
    }

    fn score(&self) -> Option<Score> {
        Some(self.tally.score(self.blank.teams().len()))
    }

    fn board(&self) -> Board {
        self.blank.filled(|square| {
            let team = *self.blank.teams().get(usize::from(self.teams[square]))?;
            Some(Piece { team, kind: Kind::Queen })
        })
    }
}
