//! What the referee finds.

use serde::Serialize;

use super::judge::{Foul, Mate};
use crate::endgame::{Problem, Rules};
use crate::input::Fault;

/// How a game stands up to the rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// Every move is right, and Black is mated.
    Mate,
    /// Every move is right, but the game stops before the mate.
    Unfinished,
    /// A move of either side breaks the rules of chess, or cannot be read.
    IllegalMove,
    /// Black makes a legal move that is not its defender's choice.
    WrongReply,
    /// White leaves Black without a move, and not in check.
    Stalemate,
    /// White lets Black take the rook.
    RookLost,
    /// No game starts from the problem.
    Missing,
}

/// The referee's word on one problem.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ruling {
    /// The problem, or the start of a game from another.
    pub problem: Problem,
    /// A mate, or the kind of the first fault.
    pub verdict: Verdict,
    /// The white moves of the mate.
    pub moves: Option<u32>,
    /// Those of the shortest mate, on boards that have a tablebase.
    pub optimal_moves: Option<u32>,
    /// The white move, from 1, at which or at whose reply the game goes wrong or breaks off.
    pub fault_at: Option<u32>,
    /// The fault in words, or how far the mate is from the shortest.
    pub detail: String,
    /// The line of the text on which the game starts.
    pub line: Option<usize>,
    /// After a wrong reply, the other rules under which all replies of this game are right.
    pub fits: Vec<Rules>,
}

/// The referee's word on one text.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marking {
    /// One for each problem in order, and then one for each other start.
    pub rulings: Vec<Ruling>,
    /// The number of games that start from these.
    pub games: usize,
    /// After a wrong reply, the other rules under which the replies of all games are right.
    pub fits: Vec<Rules>,
    /// The games that were not checked, and why.
    pub warnings: Vec<Fault>,
}

impl Ruling {
    pub(super) fn missing(problem: Problem, optimal_moves: Option<u32>) -> Self {
        Self {
            detail: format!("no game starts from {}", problem.position),
            problem,
            verdict: Verdict::Missing,
            moves: None,
            optimal_moves,
            fault_at: None,
            line: None,
            fits: Vec::new(),
        }
    }

    pub(super) fn new(
        problem: Problem,
        optimal_moves: Option<u32>,
        line: usize,
        judgement: Result<Mate, Foul>,
    ) -> Self {
        let ruling = Self { line: Some(line), ..Self::missing(problem, optimal_moves) };
        match judgement {
            Ok(Mate { moves, unshown }) => {
                let length = match optimal_moves.map(|optimal| moves.saturating_sub(optimal)) {
                    Some(0) => "the shortest".to_owned(),
                    Some(excess) => format!("{excess} more than the shortest"),
                    None => "the shortest is not known on this board".to_owned(),
                };
                let ending = unshown.map(|last| format!("; the final {last}# is not drawn"));
                let detail = length + &ending.unwrap_or_default();
                Self { verdict: Verdict::Mate, moves: Some(moves), detail, ..ruling }
            }
            Err(Foul { verdict, at, cause }) => Self {
                verdict,
                fault_at: Some(at),
                detail: format!("move {at}: {cause}"),
                ..ruling
            },
        }
    }
}
