//! An outside solver's work on one problem: its requests become tries of a counted search.

use std::ops::ControlFlow;

use super::messages::{Id, Place, Request, ToSolver, TriedMove};
use crate::endgame::{Move, NodeId, Outcome, Search, Solution, Tried, Turn};
use crate::harness::solver::{Failure, Patience};
use crate::input::quoted;

/// Every try gets an id of its own, so that the game is the one that the solver chose, even where
/// it has come across a shorter way.
pub(super) struct Episode<'s, 'a> {
    search: &'s mut Search<'a>,
    /// The try with the id `n` is at `n - 1`.
    tries: Vec<Try>,
    patience: Patience,
    /// Once the solver's time is over, so is its budget.
    is_late: bool,
}

#[derive(Clone, Copy)]
struct Try {
    of: Id,
    from: NodeId,
    white: Move,
    result: Tried,
}

impl<'s, 'a> Episode<'s, 'a> {
    pub(super) fn new(search: &'s mut Search<'a>) -> Self {
        Self { search, tries: Vec::new(), patience: Patience::default(), is_late: false }
    }

    pub(super) const fn left(&self) -> u32 {
        if self.is_late { 0 } else { self.search.left() }
    }

    pub(super) const fn call_time(&mut self) {
        self.is_late = true;
    }

    pub(super) const fn generated(&self) -> u32 {
        self.search.generated()
    }

    /// The reply to `request`, or the solution if that was the last.
    pub(super) fn answer(
        &mut self,
        request: Request,
    ) -> Result<ControlFlow<Solution, ToSolver<'static>>, Failure> {
        let reply = match request {
            Request::Moves { of } => {
                let position = self.search.position(self.node(of)?);
                ToSolver::Moves {
                    moves: position.moves().map(|white| white.uci(position)).collect(),
                }
            }
            Request::Try { of, moves } => {
                let results = if self.is_late { Vec::new() } else { self.try_moves(of, moves)? };
                ToSolver::Tried { left: self.left(), results }
            }
            Request::Agent { .. } => {
                return Err(Failure::fault(
                    "said that it is an agent, which must be its first message",
                ));
            }
            Request::Done { mate } => return self.solution(mate).map(ControlFlow::Break),
        };
        self.patience.note(self.generated().into())?;
        Ok(ControlFlow::Continue(reply))
    }

    fn try_moves(&mut self, of: Id, names: Option<Vec<String>>) -> Result<Vec<TriedMove>, Failure> {
        let from = self.node(of)?;
        let position = self.search.position(from);
        let legal = |name: &String| {
            position.moves().find(|&white| white.uci(position) == *name).ok_or_else(|| {
                let name = quoted(name);
                Failure::fault(format!("asked for the illegal move {name} of id {of} ({position})"))
            })
        };
        let moves = match names {
            Some(names) => names.iter().map(legal).collect::<Result<Vec<_>, _>>()?,
            None => position.moves().collect(),
        };
        let within_budget = moves.into_iter().map_while(|white| {
            let result = self.search.try_move(from, white).ok()?;
            self.tries.push(Try { of, from, white, result });
            let (outcome, next) = match result.next() {
                Some(next) if self.search.is_held_out(next) => ("held-out", None),
                next => (result.name(), next.map(|next| self.search.position(next))),
            };
            let place = Place::new(self.tries.len(), next);
            Some(TriedMove { white: white.uci(position), outcome, place })
        });
        Ok(within_budget.collect())
    }

    fn solution(&self, mate: Option<Id>) -> Result<Solution, Failure> {
        let ended = |outcome, turns| Solution::new(outcome, turns, self.generated());
        let Some(mate) = mate else {
            let outcome =
                if self.search.left() == 0 { Outcome::Budget } else { Outcome::Exhausted };
            return Ok(ended(outcome, Vec::new()));
        };
        let last = self.tried(mate).filter(|last| last.result == Tried::Mate).ok_or_else(|| {
            Failure::fault(format!("claimed a mate that it never reached: id {mate} is none"))
        })?;
        let turn = |Try { from, white, result, .. }| {
            let reply = result.next().map(|next| self.search.position(next).black_king());
            Turn { position: self.search.position(from), white, reply }
        };
        let backwards = std::iter::successors(Some(last), |later| self.tried(later.of));
        let mut turns: Vec<_> = backwards.map(turn).collect();
        turns.reverse();
        Ok(ended(Outcome::Mate, turns))
    }

    fn tried(&self, id: Id) -> Option<Try> {
        self.tries.get(id.checked_sub(1)?).copied()
    }

    fn node(&self, id: Id) -> Result<NodeId, Failure> {
        match self.tried(id).map(|tried| tried.result) {
            Some(Tried::Continues(node)) if !self.search.is_held_out(node) => Ok(node),
            Some(_) => {
                Err(Failure::fault(format!("asked for moves of id {id}, where the game is over")))
            }
            None if id == 0 => Ok(self.search.start()),
            None => {
                Err(Failure::fault(format!("asked for moves of id {id}, which it was never given")))
            }
        }
    }
}
