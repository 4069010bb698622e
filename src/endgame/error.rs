//! Requests that the endgame cannot meet.

use super::formats::problems::Problem;
use super::rules::{Size, Tablebase};

/// A request that the rules of the puzzle, or its limits, do not allow.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The perfect defender needs a tablebase, and this board has none.
    #[error(
        "the perfect defender plays on boards up to {max}, not {0}; use the scripted defender",
        max = Tablebase::LARGEST,
    )]
    TooLargeForPerfectDefender(Size),
    /// Problems were to be chosen by their shortest mate, which is not known on this board.
    #[error(
        "problems can be chosen by their shortest mate on boards up to {max}, not on {0}; \
         choose a smaller board, or allow mates of any length",
        max = Tablebase::LARGEST,
    )]
    NoTablebase(Size),
    /// More problems were asked for than there are positions.
    #[error(
        "{wanted} problems were asked for, but only {available} positions qualify; ask for fewer"
    )]
    TooFewPositions {
        /// The number asked for.
        wanted: usize,
        /// The number there are.
        available: usize,
    },
    /// More problems were asked for than a problem file may hold.
    #[error("that would be more than {max} problems, the most that a file may hold; ask for fewer", max = Problem::MOST)]
    TooManyProblems,
}
