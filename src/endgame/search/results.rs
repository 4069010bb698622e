//! What a search hands back: the ids of positions, what a try leads to, why it halts, and its solution.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::endgame::rules::{Key, Move, Placement, Position, Size, Square, Step, Surroundings};

/// Stands for a position in the search that generated it, and means nothing in any other.
///
/// A position has one id, however often it is generated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    pub(super) const START: Self = Self(0);

    /// Counts from 0 in the order of first generation, so that it can index a strategy's own data.
    #[must_use]
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a white move that was tried in a search led to.
pub type Tried = Step<NodeId>;

/// Why a search or an epoch may not go on. A strategy or an agent passes it on with `?`.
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
    /// In training, a move was tried from the start of a test problem.
    #[error("the position is held out for testing")]
    HeldOut,
    /// The user has asked to stop.
    #[error("the search was interrupted")]
    Interrupted,
    /// A move was tried that the position does not have.
    #[error("{} is not a legal move in {position}", white.name(position.size()))]
    IllegalMove {
        /// The position.
        position: Position,
        /// The move.
        white: Move,
    },
}

/// Why a search ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[derive(Display, EnumString, VariantNames, Serialize, Deserialize)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// It found a mate.
    Mate,
    /// It had generated as many positions as it may.
    Budget,
    /// It had nothing left to try.
    Exhausted,
    /// The strategy broke the rules or broke down; see [`Solution::error`].
    Error,
    /// An outside solver took longer than `--solver-time-limit`.
    Timeout,
}

/// The result of one search.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Why the search ended.
    pub outcome: Outcome,
    /// The winning sequence; empty unless the outcome is mate.
    pub turns: Vec<Turn>,
    /// The positions that the search generated.
    pub generated: u32,
    /// What went wrong, if the outcome is an error.
    pub error: Option<String>,
    /// Each move that was tried and the position that it was tried in, if the search was traced.
    pub(crate) tries: Vec<(Position, Move)>,
}

impl Solution {
    pub(crate) const fn new(outcome: Outcome, turns: Vec<Turn>, generated: u32) -> Self {
        Self { outcome, turns, generated, error: None, tries: Vec::new() }
    }

    pub(crate) fn failed(cause: String, generated: u32) -> Self {
        Self { error: Some(cause), ..Self::new(Outcome::Error, Vec::new(), generated) }
    }

    /// The positions of the winning sequence, and last the mate.
    pub(crate) fn line(&self) -> Vec<Key> {
        Turn::line(&self.turns)
    }

    /// The number of white moves to mate, if one was found.
    #[must_use]
    pub fn moves(&self) -> Option<u32> {
        (self.outcome == Outcome::Mate).then_some(self.turns.len() as u32)
    }
}

/// A white move of a winning sequence, with Black's reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The position before the move.
    pub position: Position,
    /// White's move.
    pub white: Move,
    /// Where the black king goes; `None` when it is mated.
    pub reply: Option<Square>,
}

impl Turn {
    /// White's move in standard algebraic notation, such as `Kb6`, `Rh7+` or `Rh8#`.
    #[must_use]
    pub fn notation(&self) -> String {
        let check = Surroundings::of(self.position.placement().after(self.white)).in_check();
        let suffix = match self.reply {
            None => "#",
            Some(_) if check => "+",
            Some(_) => "",
        };
        self.white.name(self.position.size()) + suffix
    }

    /// Black's reply in standard algebraic notation.
    #[must_use]
    pub fn reply_notation(&self) -> Option<String> {
        self.reply.map(|square| format!("K{}", square.name(self.position.size())))
    }

    /// Where the pieces stand after both moves.
    pub(crate) fn after(&self) -> Placement {
        let moved = self.position.placement().after(self.white);
        Placement { black_king: self.reply.unwrap_or(moved.black_king), ..moved }
    }

    /// The inverse of [`Self::along`].
    pub(crate) fn line(turns: &[Self]) -> Vec<Key> {
        let start = turns.first().map(|turn| turn.position.key());
        start.into_iter().chain(turns.iter().map(|turn| turn.after().key())).collect()
    }

    /// The turns along `keys`: positions with White to move, and last the mate.
    pub(super) fn along(size: Size, keys: &[Key]) -> Vec<Self> {
        let turn = |pair: &[Key]| {
            let (position, next) = (Position::trusted(size, pair[0]), Placement::from_key(pair[1]));
            let reply = (next.black_king != position.black_king()).then_some(next.black_king);
            Self { position, white: position.placement().move_to(next), reply }
        };
        keys.windows(2).map(turn).collect()
    }
}
