//! An outside solver that is given one problem after another, and is started anew when it fails.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::episode::Episode;
use super::messages::{Place, Saved, ToSolver};
use crate::Params;
use crate::endgame::search::Stop;
use crate::endgame::{Error, Problem, Rules, Search, Solution};
use crate::harness::solver::{Failure, PROTOCOL, Process, Program};
use crate::harness::{self, console};

/// After so many lost problems in a row, the others would only be lost the same way.
const MOST_FAILURES: u32 = 5;

/// A solver, and what `start` tells it besides the rules.
#[derive(Debug, Clone)]
pub(crate) struct SolverConfig {
    pub program: Program,
    pub seed: u64,
    pub epoch: u32,
    pub params: Params,
    pub state: Option<Arc<RawValue>>,
}

pub(super) struct Session {
    config: SolverConfig,
    rules: Rules,
    learn: bool,
    process: Option<Process>,
    failures_in_a_row: u32,
}

impl Session {
    pub(super) const fn new(config: SolverConfig, rules: Rules, learn: bool) -> Self {
        Self { config, rules, learn, process: None, failures_in_a_row: 0 }
    }

    /// The solver's result for `problem`, which may be an error, or `None` once `stop` says so.
    pub(super) fn solve(
        &mut self,
        search: &mut Search,
        problem: &Problem,
        stop: Stop,
    ) -> Result<Option<Solution>, Error> {
        let mut process = self.take_process()?;
        let mut episode = Episode::new(search);
        let solution = match self.converse(&mut process, &mut episode, problem, stop) {
            Ok(solution) => {
                (self.process, self.failures_in_a_row) = (Some(process), 0);
                solution
            }
            Err(Failure::Stopped) => return Ok(None),
            Err(Failure::Fault(cause)) => {
                let cause = self.note_failure(problem, &cause, &process.kill())?;
                Solution::failed(cause, episode.generated())
            }
        };
        Ok(Some(Solution { tries: search.take_trace(), ..solution }))
    }

    /// Ends the session with the state that the solver saves, or `None` once `stop` says so.
    pub(super) fn save(mut self, stop: Stop) -> Result<Option<Saved>, Error> {
        let mut process = self.take_process()?;
        match process.send(&ToSolver::Save, stop).and_then(|()| process.receive(stop)) {
            Ok(saved) => {
                process.close(stop);
                Ok(Some(saved))
            }
            Err(Failure::Stopped) => Ok(None),
            Err(Failure::Fault(cause)) => {
                let cause = format!("was asked to save its state, and {cause}");
                Err(fatal(&self.config.program.failed(&cause, &process.kill())))
            }
        }
    }

    pub(super) fn close(self, stop: Stop) {
        if let Some(process) = self.process {
            process.close(stop);
        }
    }

    fn take_process(&mut self) -> Result<Process, Error> {
        if let Some(process) = self.process.take() {
            return Ok(process);
        }
        let SolverConfig { ref program, seed, epoch, ref params, ref state } = self.config;
        let (Rules { defender, origin, .. }, state) = (self.rules, state.as_deref());
        let (protocol, puzzle) = (PROTOCOL, "endgame");
        let start =
            ToSolver::Start { protocol, puzzle, defender, origin, seed, epoch, params, state };
        program.start(&start).map_err(|error| fatal(&error))
    }

    fn converse(
        &self,
        process: &mut Process,
        episode: &mut Episode,
        Problem { name, position, .. }: &Problem,
        stop: Stop,
    ) -> Result<Solution, Failure> {
        let (budget, learn, size) = (episode.left(), self.learn, position.size().get());
        let position = Place::new(0, Some(*position));
        let mut message = ToSolver::Problem { name, size, budget, learn, position };
        loop {
            process.send(&message, stop)?;
            match episode.answer(process.receive(stop)?)? {
                ControlFlow::Continue(reply) => message = reply,
                ControlFlow::Break(solution) => return Ok(solution),
            }
        }
    }

    /// Tells the user, and returns what the problem's result is to say.
    fn note_failure(
        &mut self,
        Problem { name, .. }: &Problem,
        cause: &str,
        last_words: &str,
    ) -> Result<String, Error> {
        self.failures_in_a_row += 1;
        if self.failures_in_a_row == MOST_FAILURES {
            let cause =
                format!("failed on {MOST_FAILURES} problems in a row; on {name} it {cause}");
            return Err(fatal(&self.config.program.failed(&cause, last_words)));
        }
        let last_line = last_words.lines().last().map(|line| format!("; its last words: {line}"));
        let cause = format!("the solver {cause}{}", last_line.unwrap_or_default());
        let loss = if self.learn { "\nit goes on from the state of the last epoch" } else { "" };
        console::warn(format!("{name}: {cause}{loss}"));
        Ok(cause)
    }
}

fn fatal(error: &harness::Error) -> Error {
    Error::Agent(error.to_string())
}
