//! The agent that is written in another language: an outside solver, or a class or a function of
//! Python. It plays through the line protocol, and rooklab keeps just the state that it saves.
//!
//! A plain solver learns by solving the training problems, and gets a new process for each epoch and
//! each share of a measurement. One that says it is an agent learns by whole batches, and its process
//! lasts.

mod protocol;
mod session;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;

pub(crate) use self::session::SolverState;
use self::session::{Peer, Session};
use super::agent::{Agent, Batch, Played, Snapshot};
use super::env::{Env, Status, Task};
use crate::endgame::formats::problems::Problem;
use crate::endgame::search::{Evaluator, Halt, Search};
use crate::harness::Error;
use crate::harness::console::signals;
use crate::harness::numbers::counted;
use crate::harness::solver::{Program, Stop};
use crate::{ParamError, Params};

/// It is fixed, so that a solver that carries something from problem to problem gives the same
/// results with any threads and interruptions.
const PROBLEMS_PER_SESSION: usize = 50;

#[derive(Default)]
pub(super) struct Outside {
    params: Params,
    /// At the end of the last epoch.
    state: Arc<SolverState>,
    /// An epoch is one session, so one that is cut short is not stored, and starts again. The mutex
    /// only lets other threads measure the agent, which does not touch this.
    under_way: Mutex<Option<Epoch>>,
    /// The processes of an agent that no session is using.
    idle: Mutex<Vec<Peer>>,
    /// What an agent has called itself.
    name: OnceLock<String>,
}

struct Epoch {
    session: Session,
    solved: usize,
    /// The problems in a row that have cost nothing.
    idle: usize,
}

impl Outside {
    fn idle(&self) -> MutexGuard<'_, Vec<Peer>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(&self, task: &Task, learn: bool) -> Session {
        Session::new(task, self.params.clone(), Arc::clone(&self.state), learn, self.idle().pop())
    }

    fn close(&self, session: Session, stop: Stop) {
        let Some(peer) = session.peer else { return };
        let Some(name) = &peer.name else { return peer.process.close(stop) };
        self.name.get_or_init(|| name.clone());
        self.idle().push(peer);
    }

    fn solve_in_turn<'p>(&self, task: &Task, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        let (mut session, mut batch) = (self.open(task, false), Batch::default());
        for problem in problems {
            let mut search = task.search(problem.position, Evaluator::plain(task.heuristic), stop);
            match session.solve(&mut search, problem, stop) {
                Ok(Some((solution, time))) => batch.played.push(Played { problem, solution, time }),
                Ok(None) => break,
                Err(failure) => return Batch { failure: Some(failure), ..batch },
            }
        }
        self.close(session, stop);
        batch
    }
}

impl Drop for Outside {
    /// An agent may have files of its own to close.
    fn drop(&mut self) {
        self.idle().drain(..).for_each(|peer| peer.process.close(&signals::received));
    }
}

impl Epoch {
    /// An epoch gives each problem once. Under `--epoch-cost` it goes round them for as long as the
    /// solver spends something, and begins anywhere, so that short epochs reach them all.
    fn next_problem<'a>(&self, env: &Env<'a>) -> Option<&'a Problem> {
        let problems = env.problems();
        if env.epoch_cost().is_none() {
            return problems.get(self.solved);
        }
        let first = (env.seed() % problems.len() as u64) as usize;
        let goes_on = env.left() > 0 && self.idle < problems.len();
        goes_on.then(|| &problems[(first + self.solved) % problems.len()])
    }

    /// Answers an agent for a moment. A plain solver gets the next problem, or is asked for its
    /// state after the last. Gives the share of the epoch that is done, or the state that ends it.
    fn advance(&mut self, env: &mut Env) -> Result<ControlFlow<Arc<SolverState>, f64>, Error> {
        let stop = env.stop();
        let (state, share) = if self.session.has_agent() {
            env.limit_by_default();
            (self.session.learn(env)?, env.spent() as f64 / (env.spent() + env.left()) as f64)
        } else if let Some(problem) = self.next_problem(env) {
            let solve = |search: &mut Search| self.session.solve(search, problem, stop);
            let solution =
                env.search(problem.position, Evaluator::plain(env.task().heuristic), solve)?;
            self.solved += 1;
            self.idle =
                if solution.is_some_and(|(it, _)| it.generated == 0) { self.idle + 1 } else { 0 };
            (None, self.solved as f64 / env.problems().len() as f64)
        } else {
            (self.session.save(env)?, 1.0)
        };
        Ok(state.map_or(ControlFlow::Continue(share), ControlFlow::Break))
    }
}

impl Agent for Outside {
    const NAME: &str = "an outside solver";
    const PAUSES: bool = true;

    fn new(params: &Params) -> Result<Self, ParamError> {
        let mut agent = Self::default();
        agent.params = params.clone();
        Ok(agent)
    }

    fn learn(&mut self, env: &mut Env) -> Result<(), Halt> {
        let under_way = self.under_way.get_mut().expect("it is never locked").take();
        let mut epoch = under_way.unwrap_or_else(|| Epoch {
            session: self.open(env.task(), true),
            solved: 0,
            idle: 0,
        });
        match epoch.advance(env) {
            Ok(ControlFlow::Continue(_)) if env.is_stopped() => return Err(Halt::Interrupted),
            Ok(ControlFlow::Continue(share)) => {
                self.under_way = Mutex::new(Some(epoch));
                env.status = Status::Unsaved(share);
            }
            Ok(ControlFlow::Break(state)) => {
                self.state = state;
                self.close(epoch.session, env.stop());
            }
            Err(failure) => env.status = Status::Failed(failure.to_string()),
        }
        Ok(())
    }

    fn solve(&self, _: &mut Search) -> Result<(), Halt> {
        unreachable!("a process gets its problems in sessions, from `solve_batch`")
    }

    fn save(&self) -> Vec<u8> {
        self.state.to_bytes()
    }

    fn snapshot(&self) -> Snapshot {
        let state = Arc::clone(&self.state);
        Box::new(move || state.to_bytes())
    }

    fn load(&mut self, bytes: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        self.state = Arc::new(
            SolverState::from_bytes(bytes).ok_or("it is neither bytes nor a line of JSON")?,
        );
        Ok(())
    }

    /// Takes the problems of one session for each thread.
    fn solve_batch<'p>(&self, task: &Task, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        let is_in_memory = task.solver.as_ref().is_some_and(Program::is_in_memory);
        let threads = if is_in_memory { 1 } else { rayon::current_num_threads() };
        let shares = problems.par_chunks(PROBLEMS_PER_SESSION).take(threads);
        let batches = shares.map(|share| self.solve_in_turn(task, share, stop));
        let all = batches.reduce(Batch::default, |mut all, later| {
            all.played.extend(later.played);
            Batch { failure: all.failure.or(later.failure), ..all }
        });
        Batch { player: self.name.get().cloned(), ..all }
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        vec![("solver's state", counted(self.save().len().saturating_sub(1) as u64, "bytes"))]
    }
}
