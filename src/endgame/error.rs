//! Requests that the endgame cannot meet.

use super::{Problem, Rules, Size, Tablebase};

/// Parts of a search or a training that do not fit together.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The perfect defender needs a tablebase, and this board has none.
    #[error(
        "the perfect defender plays on boards up to {max}, not {0}; use the scripted defender",
        max = Tablebase::LARGEST,
    )]
    TooLargeForPerfectDefender(Size),
    /// A position is on another board than the game.
    #[error("the position is on {position}, but the game is played on {game}")]
    OtherBoard {
        /// The position's board.
        position: Size,
        /// The game's board.
        game: Size,
    },
    /// Experience was made in another game.
    #[error("the experience was made under other rules ({experience}) than these ({game})")]
    OtherRules {
        /// The rules that the experience was made under.
        experience: Rules,
        /// The rules of the game at hand.
        game: Rules,
    },
    /// Training was given no problem.
    #[error("there is no problem to train on")]
    NothingToTrainOn,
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
    /// A setting is out of range.
    #[error("{name} must be {expected}, not {found}")]
    Setting {
        /// The setting's name, as in flags and experiment files.
        name: &'static str,
        /// Its range.
        expected: String,
        /// The value that was given.
        found: String,
    },
    /// A parameter of an agent is unknown, or has a value that the agent cannot use.
    #[error("{0}")]
    Parameter(String),
    /// An agent or an outside solver has broken down.
    #[error("{0}")]
    Agent(String),
}

impl Error {
    /// Fails unless the setting `name` lies in `range`.
    pub(crate) fn check_range<T: PartialOrd + std::fmt::Display>(
        name: &'static str,
        value: &T,
        range: &std::ops::RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(value) {
            return Ok(());
        }
        let expected = format!("from {} to {}", range.start(), range.end());
        Err(Self::Setting { name, expected, found: value.to_string() })
    }
}
