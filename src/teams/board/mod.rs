//! The board: its squares, its pieces and their values.

mod attacks;
mod front;
mod operation;
mod piece;

use std::ops::RangeInclusive;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use self::attacks::{Attack, Score};
pub(crate) use self::front::{Front, reference_attacks};
pub use self::operation::Operation;
pub use self::piece::{Kind, Piece, Square, Team, Value};
pub(crate) use self::piece::{SIZES, TEAMS};
use super::Error;

/// A square board, the number of teams that play on it, and their pieces.
///
/// It prints as a board file, which [`Board::read`] and [`str::parse`] read back.
///
/// ```
/// use rooklab::teams::{Board, Kind, Piece, Square, Team};
///
/// let mut board = Board::empty(4, 2)?;
/// board.place(Square { x: 1, y: 1 }, Piece { team: Team::Red, kind: Kind::Queen })?;
/// board.place(Square { x: 4, y: 4 }, Piece { team: Team::Green, kind: Kind::Rook })?;
/// assert_eq!(board.attack_count(), 1);
/// assert_eq!(board.value().points(), 15.0);
/// assert_eq!(board.weakest_value().points(), 5.0);
/// # Ok::<(), rooklab::teams::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "StoredBoard", into = "StoredBoard")]
pub struct Board {
    size: u8,
    teams: u8,
    /// Row by row from the top. Every piece belongs to one of the board's teams.
    pub(crate) cells: Box<[Option<Piece>]>,
}

impl Board {
    /// The sizes that a board may have.
    pub const SIZES: RangeInclusive<usize> = SIZES;
    /// The numbers of teams that may play.
    pub const TEAMS: RangeInclusive<usize> = TEAMS;

    /// A board of `size` × `size` empty squares, for the first `teams` teams.
    ///
    /// # Errors
    ///
    /// If `size` is outside [`Board::SIZES`] or `teams` outside [`Board::TEAMS`].
    pub fn empty(size: usize, teams: usize) -> Result<Self, Error> {
        if !Self::SIZES.contains(&size) {
            return Err(Error::Size(size));
        }
        if !Self::TEAMS.contains(&teams) {
            return Err(Error::Teams(teams));
        }
        Ok(Self { size: size as u8, teams: teams as u8, cells: vec![None; size * size].into() })
    }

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

    /// The same pieces in a game of `teams` teams.
    ///
    /// # Errors
    ///
    /// If `teams` is outside [`Board::TEAMS`], or leaves out a team that has a piece.
    pub fn with_teams(&self, teams: usize) -> Result<Self, Error> {
        let mut board = Self::empty(self.size(), teams)?;
        self.pieces().try_for_each(|(square, piece)| board.place(square, piece))?;
        Ok(board)
    }

    /// The number of squares along a side.
    #[must_use]
    pub fn size(&self) -> usize {
        usize::from(self.size)
    }

    /// The teams that play, whether or not they have a piece.
    #[must_use]
    pub fn teams(&self) -> &'static [Team] {
        &Team::VARIANTS[..usize::from(self.teams)]
    }

    /// The piece on `square`, unless it is empty or off the board.
    #[must_use]
    pub fn get(&self, square: Square) -> Option<Piece> {
        self.cells[self.index(square).ok()?]
    }

    /// Every piece with its square, row by row from the top.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().map(|(index, piece)| (self.square(index), piece))
    }

    /// Puts `piece` on `square`, in place of whatever stood there.
    ///
    /// # Errors
    ///
    /// If the square is off the board, or the piece's team does not play.
    pub fn place(&mut self, square: Square, piece: Piece) -> Result<(), Error> {
        if !self.teams().contains(&piece.team) {
            return Err(Error::TeamNotPlaying { team: piece.team, teams: self.teams().len() });
        }
        self.cells[self.index(square)?] = Some(piece);
        Ok(())
    }

    /// The board value: the sum over all pieces.
    #[must_use]
    pub fn value(&self) -> Value {
        self.kinds().map(Kind::value).sum()
    }

    /// The sum over one team's pieces.
    #[must_use]
    pub fn team_value(&self, team: Team) -> Value {
        Value::from_quarters(self.quarters_by_team()[team as usize])
    }

    /// The value of the weakest team. A team with no piece is worth 0.
    #[must_use]
    pub fn weakest_value(&self) -> Value {
        let quarters = self.quarters_by_team().into_iter().take(self.teams().len());
        Value::from_quarters(quarters.min().unwrap_or_default())
    }

    fn quarters_by_team(&self) -> [u32; Team::VARIANTS.len()] {
        let mut quarters = [0; _];
        for piece in self.cells.iter().flatten() {
            quarters[piece.team as usize] += piece.kind.value().quarters();
        }
        quarters
    }

    /// The kind of each piece.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.cells.iter().flatten().map(|piece| piece.kind)
    }

    /// The first kind on the board that is not among the `allowed` ones, which are distinct.
    pub(crate) fn kind_outside(&self, allowed: &[Kind]) -> Option<Kind> {
        if allowed.len() == Kind::VARIANTS.len() {
            return None;
        }
        self.kinds().find(|kind| !allowed.contains(kind))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.cells.iter().all(Option::is_none)
    }

    pub(crate) fn is_same_game(&self, other: &Self) -> bool {
        (self.size, self.teams) == (other.size, other.teams)
    }

    /// The same game without a piece.
    pub(crate) fn cleared(&self) -> Self {
        self.filled(|_| None)
    }

    /// The same game with the given content in each cell.
    pub(crate) fn filled(&self, content: impl FnMut(usize) -> Option<Piece>) -> Self {
        Self { cells: (0..self.cells.len()).map(content).collect(), ..*self }
    }

    /// Every piece with the index of its cell.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = (usize, Piece)> {
        self.cells.iter().enumerate().filter_map(|(index, &cell)| Some((index, cell?)))
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Option<Piece>]> {
        self.cells.chunks_exact(self.size())
    }

    pub(crate) fn index(&self, square: Square) -> Result<usize, Error> {
        let side = 1..=self.size;
        if side.contains(&square.x) && side.contains(&square.y) {
            Ok(usize::from(square.y - 1) * self.size() + usize::from(square.x - 1))
        } else {
            Err(Error::OffBoard { square, size: self.size() })
        }
    }

    pub(crate) fn square(&self, index: usize) -> Square {
        Square { x: (index % self.size()) as u8 + 1, y: (index / self.size()) as u8 + 1 }
    }
}

const KINDS: usize = Kind::VARIANTS.len();

#[derive(Serialize, Deserialize)]
struct StoredBoard {
    size: u8,
    teams: u8,
    /// 0 for an empty square, else 1 + 5 × team + kind.
    cells: Vec<u8>,
}

impl From<Board> for StoredBoard {
    fn from(Board { size, teams, cells }: Board) -> Self {
        let code = |piece: Piece| 1 + KINDS as u8 * piece.team as u8 + piece.kind as u8;
        Self { size, teams, cells: cells.iter().map(|cell| cell.map_or(0, code)).collect() }
    }
}

impl TryFrom<StoredBoard> for Board {
    type Error = String;

    fn try_from(StoredBoard { size, teams, cells }: StoredBoard) -> Result<Self, String> {
        let board = Self::empty(size.into(), teams.into()).map_err(|error| error.to_string())?;
        let highest = teams * KINDS as u8;
        if cells.len() != board.cells.len() || cells.iter().any(|&code| code > highest) {
            return Err("a board's cells do not fit its size and teams".into());
        }
        let piece =
            |n: usize| Piece { team: Team::VARIANTS[n / KINDS], kind: Kind::VARIANTS[n % KINDS] };
        Ok(board.filled(|square| usize::from(cells[square]).checked_sub(1).map(piece)))
    }
}
