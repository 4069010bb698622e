//! An outside solver as an agent: a process that plays through the line protocol, and of which
//! rooklab keeps just the state that it saves.
//!
//! A plain solver learns by solving the training problems, and gets a new process for each epoch and
//! each share of a measurement. One that says it is an agent learns by [`batches`], and its process
//! lasts.

mod batches;
mod episode;
mod messages;
mod session;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use rayon::prelude::*;

pub(crate) use self::session::SolverConfig;
use self::session::{Peer, Session, SharedState};
use super::any::{AnyAgent, Batch, Description, Played, Progress};
use super::state::AgentState;
use crate::endgame::search::{Arena, Evaluator, Stop};
use crate::endgame::{BoxHeuristic, Env, Error, Problem, Rules, Search};
use crate::harness;
use crate::harness::console::signals;
use crate::harness::solver::{Failure, Program};

/// It is fixed, so that a solver that carries something from problem to problem gives the same
/// results with any threads and interruptions.
const PROBLEMS_PER_SESSION: usize = 50;

pub(crate) struct Outside {
    config: SolverConfig,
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
    pub(crate) fn new(config: SolverConfig) -> Self {
        Self { config, under_way: Mutex::default(), idle: Mutex::default(), name: OnceLock::new() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Peer>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn open(&self, rules: Rules, epoch: u32, learn: bool) -> Session {
        Session::new(SolverConfig { epoch, ..self.config.clone() }, rules, learn, self.idle().pop())
    }

    fn close(&self, session: Session, stop: Stop) {
        let Some(peer) = session.peer else { return };
        let Some(name) = &peer.name else { return peer.process.close(stop) };
        self.name.get_or_init(|| name.clone());
        self.idle().push(peer);
    }

    fn solve_in_turn<'p>(&self, arena: &Arena, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        let mut session = self.open(arena.rules(), self.config.epoch, false);
        let mut played = Vec::new();
        for problem in problems {
            let started = Instant::now();
            let mut search = arena.search(problem.position, Evaluator::plain(&BoxHeuristic), stop);
            match session.solve(&mut search, problem, stop) {
                Ok(Some(solution)) => {
                    played.push(Played { problem, solution, time: started.elapsed() });
                }
                Ok(None) => break,
                Err(failure) => return Batch { played, failure: Some(failure) },
            }
        }
        self.close(session, stop);
        Batch { played, failure: None }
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
    fn advance(&mut self, env: &mut Env) -> Result<ControlFlow<SharedState, f64>, Error> {
        let stop = env.stop();
        let (state, share) = if self.session.has_agent() {
            env.limit_by_default();
            (self.session.learn(env)?, env.spent() as f64 / (env.spent() + env.left()) as f64)
        } else if let Some(problem) = self.next_problem(env) {
            let solve = |search: &mut Search| self.session.solve(search, problem, stop);
            let solution = env.search(problem.position, Evaluator::plain(&BoxHeuristic), solve)?;
            self.solved += 1;
            self.idle =
                if solution.is_some_and(|it| it.generated == 0) { self.idle + 1 } else { 0 };
            (None, self.solved as f64 / env.problems().len() as f64)
        } else {
            (self.session.save(stop)?, 1.0)
        };
        Ok(state.map_or(ControlFlow::Continue(share), ControlFlow::Break))
    }
}

impl AnyAgent for Outside {
    fn learn(&mut self, env: &mut Env) -> Result<Progress, Error> {
        let under_way = self.under_way.get_mut().expect("it is never locked").take();
        let mut epoch = under_way.unwrap_or_else(|| Epoch {
            session: self.open(env.rules(), env.epoch(), true),
            solved: 0,
            idle: 0,
        });
        match epoch.advance(env)? {
            ControlFlow::Continue(_) if env.is_stopped() => Ok(Progress::Interrupted),
            ControlFlow::Continue(share) => {
                self.under_way = Mutex::new(Some(epoch));
                Ok(Progress::Unsaved(share))
            }
            ControlFlow::Break(state) => {
                (self.config.state, self.config.epoch) = (state, env.epoch());
                self.close(epoch.session, env.stop());
                Ok(Progress::Complete)
            }
        }
    }

    /// Takes the problems of one session for each thread.
    fn solve<'p>(&self, arena: &Arena, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        let threads =
            if self.config.program.is_caller() { 1 } else { rayon::current_num_threads() };
        let shares = problems.par_chunks(PROBLEMS_PER_SESSION).take(threads);
        let batches = shares.map(|share| self.solve_in_turn(arena, share, stop));
        batches.reduce(Batch::default, |mut all, later| {
            all.played.extend(later.played);
            Batch { failure: all.failure.or(later.failure), ..all }
        })
    }

    fn save(&self) -> AgentState<'_> {
        self.config.state.borrowed()
    }

    fn describe(&self) -> Description {
        let revision = self.config.program.revision();
        Description {
            name: self.name.get().cloned(),
            revisions: vec![(revision.algorithm, revision.number)],
            ..Description::default()
        }
    }
}

/// Lets the program that has started rooklab play in `env`, outside any run, until it goes.
pub(crate) fn serve_caller(env: &mut Env) -> Result<(), harness::Error> {
    let (program, stop) = (Program::caller()?, env.stop());
    let mut caller = program.start(0, &batches::opening(env, 0))?;
    let mut talk = || {
        while let ControlFlow::Continue(reply) = batches::answer(env, caller.receive(stop)?) {
            caller.send(&reply, stop)?;
        }
        Ok(())
    };
    match talk() {
        Ok(()) | Err(Failure::Stopped) => Ok(()),
        Err(Failure::Fault(cause) | Failure::Aborted(cause)) => Err(program.failed(&cause, "")),
    }
}
