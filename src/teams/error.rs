//! What the rules do not allow.

use super::board::{SIZES, TEAMS};
use super::{Square, Team};

/// A request that the rules of the puzzle, or its limits, do not allow.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No board has this size.
    #[error("a board has {} to {} squares a side, not {}", SIZES.start(), SIZES.end(), .0)]
    Size(usize),
    /// No game has this many teams.
    #[error("a game has {} to {} teams, not {}", TEAMS.start(), TEAMS.end(), .0)]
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
