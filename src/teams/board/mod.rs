//! The board, and the puzzle's three operations on it.

mod file;
mod piece;
mod score;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use self::piece::{Kind, Piece, Square, Team, Value};
pub use self::score::{Attack, Score};
pub(crate) use self::score::{Front, reference_attacks};
use crate::input::quoted;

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
    pub const SIZES: RangeInclusive<usize> = 2..=64;
    /// The numbers of teams that may play.
    pub const TEAMS: RangeInclusive<usize> = 2..=Team::VARIANTS.len();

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

    /// A kind on the board that is not among the `allowed` ones.
    pub(crate) fn kind_outside(&self, allowed: &[Kind]) -> Option<Kind> {
        if allowed == Kind::VARIANTS {
            return None;
        }
        // Every child is checked, and a branch for each square would cost a fifth of NSGA-II's time.
        let bit = |kind: Kind| 1_u8 << kind as u8;
        let mut present = 0;
        for cell in &self.cells {
            present |= cell.map_or(0, |piece| bit(piece.kind));
        }
        Kind::VARIANTS.iter().copied().find(|&it| present & bit(it) != 0 && !allowed.contains(&it))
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

/// One step from a board to another. It is written `h3`, `v6` or `d3,5`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operation {
    /// See [`Board::horizontal_crossover`].
    Horizontal(u8),
    /// See [`Board::vertical_crossover`].
    Vertical(u8),
    /// See [`Board::delete_piece`].
    Delete(Square),
}

impl Operation {
    /// Where the piece on `square` goes, unless it is deleted. A cut must be less than `size`.
    pub(crate) fn destination(self, square: Square, size: usize) -> Option<Square> {
        let shift = |line, cut| if line > cut { line - cut } else { line + size as u8 - cut };
        match self {
            Self::Horizontal(cut) => Some(Square { y: shift(square.y, cut), ..square }),
            Self::Vertical(cut) => Some(Square { x: shift(square.x, cut), ..square }),
            Self::Delete(deleted) => (square != deleted).then_some(square),
        }
    }
}

impl Board {
    /// The board on which the top `cut` rows and the rest have changed places.
    ///
    /// # Errors
    ///
    /// Unless `1 <= cut < size`.
    pub fn horizontal_crossover(&self, cut: usize) -> Result<Self, Error> {
        let mut child = self.checked_for(cut)?.clone();
        child.cells.rotate_left(cut * self.size());
        Ok(child)
    }

    /// The board on which the left `cut` columns and the rest have changed places.
    ///
    /// # Errors
    ///
    /// Unless `1 <= cut < size`.
    pub fn vertical_crossover(&self, cut: usize) -> Result<Self, Error> {
        let mut child = self.checked_for(cut)?.clone();
        child.cells.chunks_exact_mut(self.size()).for_each(|row| row.rotate_left(cut));
        Ok(child)
    }

    /// The board without the piece on `square`.
    ///
    /// # Errors
    ///
    /// If the square is empty or off the board.
    pub fn delete_piece(&self, square: Square) -> Result<Self, Error> {
        let mut child = self.clone();
        child.cells[self.index(square)?].take().ok_or(Error::NoPiece(square))?;
        Ok(child)
    }

    /// The board after `operation`.
    ///
    /// ```
    /// use rooklab::teams::Board;
    ///
    /// let child = Board::example().apply("v3".parse()?)?;
    /// assert_eq!(child.attack_count(), 16);
    /// # Ok::<(), rooklab::teams::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the board has no such cut, or no piece to delete.
    pub fn apply(&self, operation: Operation) -> Result<Self, Error> {
        match operation {
            Operation::Horizontal(cut) => self.horizontal_crossover(cut.into()),
            Operation::Vertical(cut) => self.vertical_crossover(cut.into()),
            Operation::Delete(square) => self.delete_piece(square),
        }
    }

    fn checked_for(&self, cut: usize) -> Result<&Self, Error> {
        let size = self.size();
        if (1..size).contains(&cut) { Ok(self) } else { Err(Error::Cut { cut, size }) }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Horizontal(cut) => write!(f, "h{cut}"),
            Self::Vertical(cut) => write!(f, "v{cut}"),
            Self::Delete(Square { x, y }) => write!(f, "d{x},{y}"),
        }
    }
}

impl FromStr for Operation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let number = |digits: &str| digits.trim().parse().ok();
        let read = || match text.trim().split_at_checked(1)? {
            ("h" | "H", cut) => number(cut).map(Self::Horizontal),
            ("v" | "V", cut) => number(cut).map(Self::Vertical),
            ("d" | "D", square) => {
                let (x, y) = square.split_once(',')?;
                Some(Self::Delete(Square { x: number(x)?, y: number(y)? }))
            }
            _ => None,
        };
        read().ok_or_else(|| Error::Spelling(quoted(text)))
    }
}

/// A request that the rules of the puzzle do not allow.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No board has this size.
    #[error("a board has {} to {} squares a side, not {}", Board::SIZES.start(), Board::SIZES.end(), .0)]
    Size(usize),
    /// No game has this many teams.
    #[error("a game has {} to {} teams, not {}", Board::TEAMS.start(), Board::TEAMS.end(), .0)]
    Teams(usize),
    /// The board has no such square.
    #[error("{square} is off the board: x and y go from 1 to {size}")]
    OffBoard {
        /// The square asked for.
        square: Square,
        /// The board's size.
        size: usize,
    },
    /// A piece of a team that is not in the game.
    #[error("the board has a {team} piece, but only the first {teams} teams play")]
    TeamNotPlaying {
        /// The piece's team.
        team: Team,
        /// How many teams play.
        teams: usize,
    },
    /// A random board with too few pieces for its teams, or too many for its squares.
    #[error("cannot place {pieces} pieces: {teams} teams need at least {teams}, and {size}×{size} holds at most {}", size * size)]
    PieceCount {
        /// The number asked for.
        pieces: usize,
        /// The board's size.
        size: usize,
        /// Its number of teams.
        teams: usize,
    },
    /// A crossover that would leave one of its two parts without a line.
    #[error("a crossover on this board cuts after line 1 to {}, not {cut}", size - 1)]
    Cut {
        /// The cut asked for.
        cut: usize,
        /// The board's size.
        size: usize,
    },
    /// A deletion on an empty square.
    #[error("there is no piece to delete on {0}")]
    NoPiece(Square),
    /// Text that does not spell an operation; the text is given in quotes.
    #[error(
        "{0} is not an operation; write h3 or v6 for a crossover after row 3 or column 6, \
         and d3,5 to delete the piece on (3, 5)"
    )]
    Spelling(String),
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
