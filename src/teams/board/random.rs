//! Random boards, as roots for the tree.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use strum::VariantArray;

use super::{Board, Error, Kind, Piece};

impl Board {
    /// A board with `pieces` random pieces on random squares, of which every team has at least one.
    ///
    /// ```
    /// use rooklab::teams::Board;
    ///
    /// let board = Board::random(8, 5, 12, 1)?;
    /// assert_eq!(board.pieces().count(), 12);
    /// assert!(board.weakest_value().points() >= 1.0);
    /// # Ok::<(), rooklab::teams::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Board::empty`], and if there are fewer pieces than teams or more than squares.
    pub fn random(size: usize, teams: usize, pieces: usize, seed: u64) -> Result<Self, Error> {
        let mut board = Self::empty(size, teams)?;
        if !(teams..=board.cells.len()).contains(&pieces) {
            return Err(Error::PieceCount { pieces, size, teams });
        }
        let (random, teams) = (&mut Xoshiro256PlusPlus::seed_from_u64(seed), board.teams());
        for (at, cell) in board.cells[..pieces].iter_mut().enumerate() {
            let team = teams.get(at).or_else(|| teams.choose(random));
            *cell =
                team.zip(Kind::VARIANTS.choose(random)).map(|(&team, &kind)| Piece { team, kind });
        }
        board.cells.shuffle(random);
        Ok(board)
    }
}
