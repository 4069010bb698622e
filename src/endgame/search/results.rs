//! What the gateway answers when a strategy tries moves.

use super::NodeId;
use super::counter::OutOfBudget;
use crate::endgame::rules::MOST_MOVES;
use crate::endgame::{Move, Position};

/// What a white move led to once Black had replied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tried {
    /// Black moved, and White is to move again.
    Continues(NodeId),
    /// White has won.
    Mate,
    /// Black cannot move and is not in check. White has failed.
    Stalemate,
    /// Black took the rook. White has failed.
    RookLost,
}

/// What the moves of a position led to. [`Search::children`] and [`Search::opened`] read it.
///
/// [`Search::children`]: super::Search::children
/// [`Search::opened`]: super::Search::opened
#[derive(Debug, Clone, Copy)]
pub struct Expansion {
    pub(super) mates: bool,
    /// Where its children begin and end among the graph's edges.
    pub(super) edges: (u32, u32),
    /// A bit for each child that was known by a longer way.
    pub(super) shortened: u64,
    /// Where the new children begin and end among the graph's nodes.
    pub(super) new: (u32, u32),
}

const _: () = assert!(MOST_MOVES <= u64::BITS as usize);

impl Expansion {
    /// Whether one of the moves mates. Those after it were not tried.
    #[must_use]
    pub const fn mates(self) -> bool {
        self.mates
    }
}

/// Why a search may not go on. A strategy passes it on with `?`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// It has generated as many positions as it may.
    #[error("the budget is spent")]
    Budget,
    /// The table remembers a mate that is as short as can be expected, or that only just fits in
    /// the rest of the budget. That mate will be played.
    #[error("the table remembers the rest of the game")]
    Remembered,
    /// The user has asked to stop.
    #[error("the search was interrupted")]
    Interrupted,
    /// The strategy tried a move that the position does not have.
    #[error("{} is not a legal move in {position}", white.name(position.size()))]
    IllegalMove {
        /// The position.
        position: Position,
        /// The move.
        white: Move,
    },
}

impl From<OutOfBudget> for Halt {
    fn from(_: OutOfBudget) -> Self {
        Self::Budget
    }
}
