//! An outside solver that is given one problem after another, and is started anew when it fails.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::dialogue::Dialogue;
use super::messages::{Place, Saved, ToSolver};
use crate::endgame::runs::PROFILE;
use crate::endgame::{Game, Problem, Rules, Solution};
use crate::harness::run::Stop;
use crate::harness::solver::{Failure, PROTOCOL, Process, Program};
use crate::harness::{Error, console};

/// After so many lost problems in a row, the others would only be lost the same way.
const MOST_FAILURES: u32 = 5;

/// A solver, and what `start` tells it besides the rules.
#[derive(Debug, Clone)]
pub(crate) struct Briefing {
    pub program: Program,
    pub seed: u64,
    pub epoch: u32,
    pub state: Option<Arc<RawValue>>,
}

impl Briefing {
    pub(crate) const fn untrained(program: Program) -> Self {
        Self { program, seed: 0, epoch: 0, state: None }
    }
}

pub(super) struct Session {
    /// Whether each solution lists the moves that were tried.
    pub is_traced: bool,
    briefing: Briefing,
    rules: Rules,
    budget: u32,
    learn: bool,
    process: Option<Process>,
    failures_in_a_row: u32,
}

impl Session {
    pub(super) const fn measuring(briefing: Briefing, rules: Rules, budget: u32) -> Self {
        Self {
            is_traced: false,
            briefing,
            rules,
            budget,
            learn: false,
            process: None,
            failures_in_a_row: 0,
        }
    }

    pub(super) fn learning(briefing: Briefing, rules: Rules, budget: u32) -> Self {
        Self { learn: true, ..Self::measuring(briefing, rules, budget) }
    }

    /// The solver's result for `problem`, which may be an error, or `None` once `stop` says so.
    pub(super) fn solve(
        &mut self,
        game: &Game,
        problem: &Problem,
        stop: Stop,
    ) -> Result<Option<Solution>, Error> {
        let mut process = self.take_process()?;
        let mut dialogue = Dialogue::new(game, self.budget, problem.position);
        let solution = match self.converse(&mut process, &mut dialogue, problem, stop) {
            Ok(solution) => {
                (self.process, self.failures_in_a_row) = (Some(process), 0);
                solution
            }
            Err(Failure::Stopped) => return Ok(None),
            Err(Failure::Fault(cause)) => {
                let cause = self.note_failure(problem, &cause, &process.kill())?;
                Solution::failed(cause, dialogue.generated())
            }
        };
        let tries = if self.is_traced { dialogue.trace() } else { Vec::new() };
        Ok(Some(Solution { tries, ..solution }))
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
                Err(self.briefing.program.failed(&cause, &process.kill()))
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
        let Briefing { ref program, seed, epoch, ref state } = self.briefing;
        let (Rules { defender, origin, .. }, state) = (self.rules, state.as_deref());
        let (protocol, puzzle) = (PROTOCOL, PROFILE.name);
        program.start(&ToSolver::Start { protocol, puzzle, defender, origin, seed, epoch, state })
    }

    fn converse(
        &self,
        process: &mut Process,
        dialogue: &mut Dialogue,
        Problem { name, position, .. }: &Problem,
        stop: Stop,
    ) -> Result<Solution, Failure> {
        let (budget, learn, size) = (self.budget, self.learn, position.size().get());
        let position = Place::new(0, Some(*position));
        let mut message = ToSolver::Problem { name, size, budget, learn, position };
        loop {
            process.send(&message, stop)?;
            match dialogue.answer(process.receive(stop)?)? {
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
            return Err(self.briefing.program.failed(&cause, last_words));
        }
        let last_line = last_words.lines().last().map(|line| format!("; its last words: {line}"));
        let cause = format!("the solver {cause}{}", last_line.unwrap_or_default());
        let loss = if self.learn { "\nit goes on from the state of the last epoch" } else { "" };
        console::warn(format!("{name}: {cause}{loss}"));
        Ok(cause)
    }
}
