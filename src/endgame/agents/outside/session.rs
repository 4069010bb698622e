//! The talk with one process of an outside solver, which is started anew when it fails.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::value::RawValue;

use super::protocol::{self, Base64, Episode, Loaded, Place, Request, Saved, ToSolver};
use crate::Params;
use crate::endgame::agents::env::{Env, Task};
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::Rules;
use crate::endgame::search::{Outcome, Search, Solution};
use crate::harness::solver::{Failure, PROTOCOL, Process, Program, Stop};
use crate::harness::{Error, console};

/// After so many lost problems in a row, the others would only be lost the same way.
const MOST_FAILURES: u32 = 5;
const LARGEST_STATE_MIB: usize = 256;
/// How long to answer a learning agent before the run gets its turn.
const SLICE: Duration = Duration::from_millis(100);

/// What a solver has saved.
#[derive(Debug, Default)]
pub(crate) enum SolverState {
    #[default]
    Blank,
    /// Of a plain solver.
    Json(Box<RawValue>),
    /// Of an agent.
    Bytes(Vec<u8>),
}

impl SolverState {
    /// A letter for its kind, and then its content. This is a format.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Blank => Vec::new(),
            Self::Json(json) => [b"J", json.get().as_bytes()].concat(),
            Self::Bytes(bytes) => [b"B", &bytes[..]].concat(),
        }
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [b'J', json @ ..] if !json.contains(&b'\n') => {
                serde_json::from_slice(json).ok().map(Self::Json)
            }
            [b'B', bytes @ ..] => Some(Self::Bytes(bytes.to_vec())),
            _ => None,
        }
    }
}

/// A solver's process. One that says it is an agent lasts, and is told when to begin afresh.
pub(super) struct Peer {
    pub process: Process,
    /// What it has called itself, if it is an agent.
    pub name: Option<String>,
    /// The state that it has been sent or has sent, and keeps.
    holds: Option<Arc<SolverState>>,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// It has not said anything yet.
    Started,
    /// It is an agent, and must load its state before it does more.
    Unloaded,
    Ready,
    Learning,
}

/// One epoch of learning, or some problems that are solved in turn.
pub(super) struct Session {
    program: Program,
    seed: u64,
    epoch: u32,
    params: Params,
    state: Arc<SolverState>,
    rules: Rules,
    learn: bool,
    pub peer: Option<Peer>,
    failures_in_a_row: u32,
}

impl Session {
    /// It uses the process of an `idle` agent, if there is one.
    pub(super) fn new(
        task: &Task,
        params: Params,
        state: Arc<SolverState>,
        learn: bool,
        idle: Option<Peer>,
    ) -> Self {
        Self {
            program: task.solver.clone().expect("only a task with a solver gets this agent"),
            seed: task.seed,
            epoch: task.epochs.saturating_add(learn.into()),
            params,
            state,
            rules: task.rules,
            learn,
            peer: idle.map(|peer| Peer { stage: Stage::Unloaded, ..peer }),
            failures_in_a_row: 0,
        }
    }

    pub(super) fn has_agent(&self) -> bool {
        self.peer.as_ref().is_some_and(|peer| peer.name.is_some())
    }

    /// The solver's result for `problem`, which may be an error, and its time; or `None` once `stop` says so.
    pub(super) fn solve(
        &mut self,
        search: &mut Search,
        problem: &Problem,
        stop: Stop,
    ) -> Result<Option<(Solution, Duration)>, Error> {
        let mut peer = self.take_peer()?;
        let mut episode = Episode::new(search);
        let played = self.play(&mut peer, &mut episode, problem, stop);
        let (time, is_late) = peer.process.stop_clock();
        let solution = match played {
            Ok(solution) => {
                (self.peer, self.failures_in_a_row) = (Some(peer), 0);
                solution
            }
            Err(Failure::Fault(cause)) if !self.program.is_in_memory() => {
                let cause = self.note_failure(problem, &cause, &peer.process.kill(), is_late)?;
                Solution::failed(cause, episode.generated())
            }
            Err(failure) => return self.end(peer, failure),
        };
        let timeout = || Solution::new(Outcome::Timeout, Vec::new(), solution.generated);
        let solution = if is_late { timeout() } else { solution };
        Ok(Some((Solution { tries: search.take_trace(), ..solution }, time)))
    }

    /// Answers an agent's requests for a moment, and gives its new state if that ends the epoch.
    pub(super) fn learn(&mut self, env: &mut Env) -> Result<Option<Arc<SolverState>>, Error> {
        let mut peer = self.take_peer()?;
        match self.serve(&mut peer, env) {
            Ok(state) => {
                self.peer = Some(peer);
                Ok(state)
            }
            Err(failure) => self.end(peer, failure.when_asked_to("learn")),
        }
    }

    /// The state of a solver that is no agent, or `None` once the user has asked to stop.
    pub(super) fn save(&mut self, env: &mut Env) -> Result<Option<Arc<SolverState>>, Error> {
        let mut peer = self.take_peer()?;
        match peer.process.ask(&ToSolver::Save, env.stop()) {
            Ok(Saved { state, metrics, .. }) => {
                metrics.log(env);
                self.peer = Some(peer);
                Ok(Some(Arc::new(state.map_or(SolverState::Blank, SolverState::Json))))
            }
            Err(failure) => self.end(peer, failure.when_asked_to("save its state")),
        }
    }

    fn take_peer(&mut self) -> Result<Peer, Error> {
        if let Some(peer) = self.peer.take() {
            return Ok(peer);
        }
        let Self { ref program, seed, epoch, ref params, ref state, .. } = *self;
        let Rules { defender, origin, .. } = self.rules;
        let state = if let SolverState::Json(json) = &**state { Some(&**json) } else { None };
        let (protocol, puzzle) = (PROTOCOL, "endgame");
        let start =
            ToSolver::Start { protocol, puzzle, defender, origin, seed, epoch, params, state };
        let process = program.start(seed, &start)?;
        Ok(Peer { process, name: None, holds: None, stage: Stage::Started })
    }

    fn play(
        &self,
        peer: &mut Peer,
        episode: &mut Episode,
        problem: &Problem,
        stop: Stop,
    ) -> Result<Solution, Failure> {
        self.load(peer, stop)?;
        let Problem { name, position, .. } = problem;
        let (budget, learn, size) = (episode.left(), self.learn, position.size().get());
        let position = Place::new(0, Some(*position));
        let mut message = ToSolver::Problem { name, size, budget, learn, position };
        peer.process.start_clock();
        loop {
            let request = peer.process.ask(&message, stop)?;
            if peer.stage == Stage::Started && self.is_agent(peer, &request)? {
                // It has passed over the problem, and learns from none.
                peer.process.stop_clock();
                let unplayed = Solution::new(Outcome::Exhausted, Vec::new(), 0);
                return if learn { Ok(unplayed) } else { self.play(peer, episode, problem, stop) };
            }
            if peer.process.is_late() {
                episode.call_time();
            }
            match episode.answer(request)? {
                ControlFlow::Continue(reply) => message = reply,
                ControlFlow::Break(solution) => return Ok(solution),
            }
        }
    }

    /// A solver's `first` message tells what it is. Neither kind can use the other's state.
    fn is_agent(&self, peer: &mut Peer, first: &Request) -> Result<bool, Failure> {
        let misfit = |cause| Failure::Aborted(format!("{cause}; give the one that was trained"));
        (peer.name, peer.stage) = match (first, &*self.state) {
            (Request::Agent { .. }, SolverState::Json(_)) => {
                return Err(misfit("is an agent, but the experience is a plain solver's"));
            }
            (Request::Agent { name }, _) => (Some(name.clone()), Stage::Unloaded),
            (_, SolverState::Bytes(_)) => {
                return Err(misfit("is a plain solver, but the experience is an agent's"));
            }
            _ => (None, Stage::Ready),
        };
        Ok(peer.name.is_some())
    }

    fn load(&self, peer: &mut Peer, stop: Stop) -> Result<(), Failure> {
        if peer.stage != Stage::Unloaded {
            return Ok(());
        }
        let Self { epoch, ref state, .. } = *self;
        let is_held =
            peer.holds.replace(Arc::clone(state)).is_some_and(|it| Arc::ptr_eq(&it, state));
        let state = match &**state {
            SolverState::Bytes(bytes) if !is_held => Some(Base64(&bytes[..])),
            _ => None,
        };
        let loaded = peer.process.ask(&ToSolver::Load { epoch, state }, stop);
        let Loaded::Loaded = loaded.map_err(|failure| failure.when_asked_to("load its state"))?;
        peer.stage = Stage::Ready;
        Ok(())
    }

    fn serve(&self, peer: &mut Peer, env: &mut Env) -> Result<Option<Arc<SolverState>>, Failure> {
        let (stop, began) = (env.stop(), Instant::now());
        self.load(peer, stop)?;
        if std::mem::replace(&mut peer.stage, Stage::Learning) != Stage::Learning {
            peer.process.send(&protocol::opening(env), stop)?;
        }
        while began.elapsed() < SLICE {
            // It may think for as long as it likes.
            let Some(request) = peer.process.poll(stop)? else { continue };
            match protocol::answer_batch(env, request)? {
                ControlFlow::Continue(reply) => peer.process.send(&reply, stop)?,
                ControlFlow::Break(state) if state.len() > LARGEST_STATE_MIB << 20 => {
                    let cause =
                        format!("saved more than {LARGEST_STATE_MIB} MiB, which is the limit");
                    return Err(Failure::Fault(cause));
                }
                ControlFlow::Break(state) => {
                    peer.holds = Some(Arc::new(SolverState::Bytes(state)));
                    return Ok(peer.holds.clone());
                }
            }
        }
        Ok(None)
    }

    /// Tells the user, and returns what the problem's result is to say.
    fn note_failure(
        &mut self,
        Problem { name, .. }: &Problem,
        cause: &str,
        last_words: &str,
        is_late: bool,
    ) -> Result<String, Error> {
        self.failures_in_a_row = if is_late { 0 } else { self.failures_in_a_row + 1 };
        if self.failures_in_a_row == MOST_FAILURES {
            let cause =
                format!("failed on {MOST_FAILURES} problems in a row; on {name} it {cause}");
            return Err(self.program.failed(&cause, last_words));
        }
        let last_line = last_words.lines().last().map(|line| format!("; its last words: {line}"));
        let cause = format!("the solver {cause}{}", last_line.unwrap_or_default());
        let loss = if self.learn { "\nit goes on from the state of the last epoch" } else { "" };
        if !self.program.is_quiet {
            console::warn(format!("{name}: {cause}{loss}"));
        }
        Ok(cause)
    }

    /// Ends the process after a failure that ends the command too, unless the user has stopped it.
    fn end<T>(&self, peer: Peer, failure: Failure) -> Result<Option<T>, Error> {
        match failure {
            Failure::Stopped => Ok(None),
            Failure::Fault(cause) | Failure::Aborted(cause) => {
                Err(self.program.failed(&cause, &peer.process.kill()))
            }
        }
    }
}
