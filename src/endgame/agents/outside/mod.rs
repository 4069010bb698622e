//! An outside solver as an agent: a process that plays through the line protocol, and of which
//! rooklab keeps just the state that it saves.

mod episode;
mod messages;
mod session;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Mutex;
use std::time::Instant;

use rayon::prelude::*;

use self::session::Session;
pub(crate) use self::session::SolverConfig;
use super::any::{AnyAgent, Batch, Description, Played, Progress};
use super::state::AgentState;
use crate::endgame::search::{Arena, Evaluator, Stop};
use crate::endgame::{BoxHeuristic, Env, Error, Problem};

/// It is fixed, so that a solver that carries something from problem to problem gives the same
/// results with any threads and interruptions.
const PROBLEMS_PER_PROCESS: usize = 50;

pub(crate) struct Outside {
    config: SolverConfig,
    /// An epoch is one process, so one that is cut short is not stored, and starts again. The mutex
    /// only lets other threads measure the agent, which does not touch this.
    under_way: Mutex<Option<Epoch>>,
}

struct Epoch {
    session: Session,
    solved: usize,
    /// The problems in a row that have cost nothing.
    idle: usize,
}

impl Outside {
    pub(crate) const fn new(config: SolverConfig) -> Self {
        Self { config, under_way: Mutex::new(None) }
    }

    fn solve_in_turn<'p>(&self, arena: &Arena, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        let mut session = Session::new(self.config.clone(), arena.rules(), false);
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
        session.close(stop);
        Batch { played, failure: None }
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
}

impl AnyAgent for Outside {
    /// Gives the solver the next problem, or asks for its state after the last.
    fn learn(&mut self, env: &mut Env) -> Result<Progress, Error> {
        let under_way = self.under_way.get_mut().expect("it is never locked");
        let mut epoch = under_way.take().unwrap_or_else(|| {
            let config = SolverConfig { epoch: env.epoch(), ..self.config.clone() };
            Epoch { session: Session::new(config, env.rules(), true), solved: 0, idle: 0 }
        });
        let stop = env.stop();
        let Some(problem) = epoch.next_problem(env) else {
            let Some(saved) = epoch.session.save(stop)? else { return Ok(Progress::Interrupted) };
            (self.config.state, self.config.epoch) = (saved.state.map(Into::into), env.epoch());
            return Ok(Progress::Complete);
        };
        let solution = env.search(problem.position, Evaluator::plain(&BoxHeuristic), |search| {
            epoch.session.solve(search, problem, stop)
        });
        let Some(solution) = solution? else { return Ok(Progress::Interrupted) };
        epoch.solved += 1;
        epoch.idle = if solution.generated == 0 { epoch.idle + 1 } else { 0 };
        let share = epoch.solved as f64 / env.problems().len() as f64;
        *under_way = Some(epoch);
        Ok(Progress::Unsaved(share))
    }

    /// Takes the problems of one process for each thread.
    fn solve<'p>(&self, arena: &Arena, problems: &'p [Problem], stop: Stop) -> Batch<'p> {
        let shares = problems.par_chunks(PROBLEMS_PER_PROCESS).take(rayon::current_num_threads());
        let batches = shares.map(|share| self.solve_in_turn(arena, share, stop));
        batches.reduce(Batch::default, |mut all, later| {
            all.played.extend(later.played);
            Batch { failure: all.failure.or(later.failure), ..all }
        })
    }

    fn save(&self) -> AgentState<'_> {
        let state = self.config.state.as_deref();
        state.map_or(AgentState::Blank, |json| AgentState::Json(Cow::Borrowed(json)))
    }

    fn describe(&self) -> Description {
        let revision = self.config.program.revision();
        Description {
            revisions: vec![(revision.algorithm, revision.number)],
            ..Description::default()
        }
    }
}
