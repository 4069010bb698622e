//! The endgame's messages, and the answer to each request. They are a format; see `docs/solvers.md`.
//!
//! On a problem, a solver's requests become the tries of a counted search. An agent learns by requests
//! for whole batches, with a byte for each number of the [arrays].

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Params;
use crate::endgame::agents::arrays::{self, Refusal};
use crate::endgame::agents::env::{Env, Task};
use crate::endgame::rules::{Defender, Move, Origin, Position, Square};
use crate::endgame::search::{NodeId, Outcome, Search, Solution, Tried, Turn};
use crate::harness::solver::{Failure, Patience};
use crate::input::quoted;

/// Names the result of one try. The start is 0.
pub(super) type Id = usize;

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum ToSolver<'a> {
    Start {
        protocol: u32,
        puzzle: &'static str,
        defender: Defender,
        origin: Origin,
        seed: u64,
        epoch: u32,
        #[serde(skip_serializing_if = "Params::is_empty")]
        params: &'a Params,
        state: Option<&'a RawValue>,
    },
    Problem {
        name: &'a str,
        size: u8,
        budget: u32,
        learn: bool,
        position: Place,
    },
    Moves {
        moves: Vec<String>,
    },
    Tried {
        left: u32,
        results: Vec<TriedMove>,
    },
    Save,
    /// Only an agent gets this and the following.
    Load {
        epoch: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        state: Option<Base64<&'a [u8]>>,
    },
    Learn {
        size: u8,
        seed: u64,
        epoch: u32,
        left: u64,
        problems: Base64,
        held_out: Base64,
    },
    Starts {
        positions: Base64,
    },
    Legal {
        legal: Base64,
    },
    Stepped {
        left: u64,
        after: Base64,
        outcomes: Base64,
    },
    OutOfBudget {
        cost: u64,
    },
    Refused {
        cause: String,
    },
}

/// What a solver may say while it has a problem.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum Request {
    Moves { of: Id },
    Try { of: Id, moves: Option<Vec<String>> },
    Done { mate: Option<Id> },
    Agent { name: String },
}

/// The answer to `load`.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum Loaded {
    Loaded,
}

/// What an agent may say while it learns.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum LearningRequest {
    Starts {
        count: usize,
        seed: u64,
    },
    Legal {
        positions: Base64,
    },
    Step {
        positions: Base64,
        actions: Base64,
    },
    /// An agent that has the rules itself says what it has `spent` there.
    Learnt {
        state: Base64,
        #[serde(default)]
        spent: u64,
        #[serde(default)]
        metrics: Logged,
    },
}

/// Bytes within a message. An array of JSON numbers would take several times as long.
#[derive(Debug)]
pub(super) struct Base64<T = Vec<u8>>(pub T);

impl<T: AsRef<[u8]>> Serialize for Base64<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        bytes.map(Self).map_err(|cause| de::Error::custom(format!("not Base64: {cause}")))
    }
}

/// The answer to `save`. The state stays text, so that no digit or order of keys changes.
#[derive(Debug, Deserialize)]
pub(super) struct Saved {
    #[serde(rename = "type")]
    _type: SavedType,
    pub state: Option<Box<RawValue>>,
    #[serde(default)]
    pub metrics: Logged,
}

/// A solver's own figures for an epoch. One that JSON cannot hold comes as text, or as null for NaN.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, Value>")]
pub(super) struct Logged(Vec<(String, f64)>);

impl TryFrom<BTreeMap<String, Value>> for Logged {
    type Error = String;

    fn try_from(values: BTreeMap<String, Value>) -> Result<Self, String> {
        let read = |(name, value): (String, Value)| {
            let number = match &value {
                Value::Null => Some(f64::NAN),
                Value::String(text) => text.parse().ok(),
                other => other.as_f64(),
            };
            let number =
                number.ok_or_else(|| format!("the metric {} is no number", quoted(&name)))?;
            Ok((name, number))
        };
        values.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

impl Logged {
    pub(super) fn log(self, env: &mut Env) {
        self.0.into_iter().for_each(|(name, value)| env.log(&name, value));
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SavedType {
    Saved,
}

#[derive(Debug, Serialize)]
pub(super) struct TriedMove {
    #[serde(rename = "move")]
    white: String,
    outcome: &'static str,
    #[serde(flatten)]
    place: Place,
}

/// An id, and the pieces unless the game is over there.
#[derive(Debug, Serialize)]
pub(super) struct Place {
    id: Id,
    #[serde(flatten)]
    pieces: Option<Pieces>,
}

#[derive(Debug, Serialize)]
struct Pieces {
    king: [u8; 2],
    rook: [u8; 2],
    black: [u8; 2],
}

impl Place {
    pub(super) fn new(id: Id, position: Option<Position>) -> Self {
        let pair = |square: Square| [square.x(), square.y()];
        let pieces = position.map(|position| Pieces {
            king: pair(position.white_king()),
            rook: pair(position.rook()),
            black: pair(position.black_king()),
        });
        Self { id, pieces }
    }
}

/// A solver's work on one problem. Every try gets an id of its own, so that the game is the one that
/// the solver chose, even where it has come across a shorter way.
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
        let mut results = Vec::with_capacity(moves.len());
        for white in moves {
            // The moves beyond the budget get no result.
            let Ok(result) = self.search.try_move(from, white) else { break };
            self.tries.push(Try { of, from, white, result });
            let (outcome, next) = match result.next() {
                Some(next) if self.search.is_held_out(next) => ("held-out", None),
                next => (result.name(), next.map(|next| self.search.position(next))),
            };
            let place = Place::new(self.tries.len(), next);
            results.push(TriedMove { white: white.uci(position), outcome, place });
        }
        Ok(results)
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

/// The message that begins the epoch of `env`.
pub(super) fn opening(env: &Env) -> ToSolver<'static> {
    let Task { seed, held_out, .. } = env.task();
    ToSolver::Learn {
        size: env.rules().size.get(),
        seed: *seed,
        epoch: env.epoch(),
        left: env.left(),
        problems: Base64(arrays::rows(env.problems().iter().map(|problem| problem.position))),
        held_out: Base64(arrays::rows(held_out.iter().copied().sorted())),
    }
}

/// The reply to `request`, or the agent's state if the epoch is over. A batch that is refused costs
/// nothing, and the agent may go on.
pub(super) fn answer_batch(
    env: &mut Env,
    request: LearningRequest,
) -> Result<ControlFlow<Vec<u8>, ToSolver<'static>>, Failure> {
    let reply = match request {
        LearningRequest::Starts { count, seed } => starts(env, count, seed),
        LearningRequest::Legal { positions } => legal(env, &positions.0),
        LearningRequest::Step { positions, actions } => step(env, &positions.0, &actions.0),
        LearningRequest::Learnt { spent, .. } if spent > env.left() => {
            let left = env.left();
            return Err(Failure::fault(format!("spent {spent} positions, where {left} were left")));
        }
        LearningRequest::Learnt { state, spent, metrics } => {
            env.charge(spent);
            metrics.log(env);
            return Ok(ControlFlow::Break(state.0));
        }
    };
    Ok(ControlFlow::Continue(reply.unwrap_or_else(|refusal| match refusal {
        Refusal::OutOfBudget { cost } => ToSolver::OutOfBudget { cost },
        Refusal::Illegal(cause) => ToSolver::Refused { cause },
    })))
}

fn starts(env: &Env, count: usize, seed: u64) -> Result<ToSolver<'static>, Refusal> {
    Ok(ToSolver::Starts { positions: Base64(arrays::rows(arrays::starts(env, count, seed)?)) })
}

fn legal(env: &Env, positions: &[u8]) -> Result<ToSolver<'static>, Refusal> {
    let size = env.rules().size;
    let legal = arrays::positions(size, positions)?.into_iter().map(Position::legal_actions);
    Ok(ToSolver::Legal { legal: Base64(arrays::masks(size, legal)) })
}

fn step(env: &mut Env, positions: &[u8], actions: &[u8]) -> Result<ToSolver<'static>, Refusal> {
    let positions = arrays::positions(env.rules().size, positions)?;
    let (after, outcomes) = arrays::step(env, &positions, actions)?;
    let (after, outcomes) = (Base64(arrays::rows(after)), Base64(outcomes));
    Ok(ToSolver::Stepped { left: env.left(), after, outcomes })
}
