//! An outside solver as an optimiser. It saves no state, so it goes on by starting again.

use std::time::Duration;

use super::protocol::{GENERATION, Session};
use super::rows::{log_generations, log_improvements, log_start};
use super::state::{Attempt, Outcome, State};
use crate::Params;
use crate::harness::numbers::counted;
use crate::harness::run::{Ending, Logs, Total};
use crate::harness::solver::{Failure, Program, Stop};
use crate::harness::{Error, console};
use crate::teams::optimisers::{Evolution, Generation, Search};

/// The budget of a run that only its time limit is to end. It fits the integers of any language.
const UNLIMITED: u64 = i32::MAX as u64;

pub(super) struct Outside {
    pub program: Program,
    params: Params,
    /// The budget for another attempt, after one that has ended.
    retry: Option<u64>,
    session: Option<Session>,
    /// Whether the run holds the session's results, and no longer those of an earlier attempt.
    has_caught_up: bool,
}

/// An attempt under way must match what a run holds in both evaluations and hypervolume. For a
/// finished one either is enough, so that it ends as it would have without the earlier attempt.
fn catches_up(attempt: Generation, is_done: bool, held: Generation) -> bool {
    let is_as_long = attempt.evaluations >= held.evaluations;
    let is_as_good = attempt.hypervolume >= held.hypervolume;
    if is_done {
        is_as_long || is_as_good
    } else {
        is_as_long && is_as_good && attempt.evaluations > 0
    }
}

impl Outside {
    pub(super) const fn new(program: Program, params: Params) -> Self {
        Self { program, params, retry: None, session: None, has_caught_up: false }
    }

    /// A solver that has failed gets another try, and so does one that is given more evaluations.
    pub(super) fn aim_at(&mut self, state: &mut State, total: Option<Total>) {
        let Some(attempt) = &mut state.attempt else { return };
        let evaluations = |total: Total| total.effort.max(u64::from(total.rounds) * GENERATION);
        let budget = total.map_or(UNLIMITED, evaluations);
        match attempt.outcome {
            None => attempt.budget = budget,
            Some(Outcome::Done) if budget <= attempt.budget => {}
            Some(_) => self.retry = Some(budget),
        }
    }

    pub(super) fn step(
        &mut self,
        search: &Search,
        state: &mut State,
        logs: &mut Logs,
        stop: Stop,
    ) -> Result<(), Error> {
        let State { evolution: holds, attempt, .. } = state;
        let attempt = attempt.as_mut().expect("the state of a run with a solver has its attempt");
        let program = self.program.clone();
        let spent = |holds: &Evolution| counted(holds.evaluations(), "evaluations");
        let Some(mut session) = self.session.take() else {
            let (start, budget) = (&attempt.start, self.retry.unwrap_or(attempt.budget));
            self.session = Some(Session::start(&program, &self.params, search, start, budget)?);
            if holds.evaluations() > 0 {
                console::note(&format!(
                    "The solver starts again. Until it catches up, the run keeps the front of its {}.",
                    spent(holds)
                ));
            }
            return Ok(());
        };
        let served = session.serve(stop);
        self.publish(&mut session, served == Ok(true), attempt, holds, logs)?;
        match served {
            Ok(false) => self.session = Some(session),
            Ok(true) => {
                session.process.close(stop);
                self.settle(attempt, Some(Outcome::Done));
                if !self.has_caught_up {
                    let cause = "ended sooner than before and with a worse front; the run keeps the earlier one";
                    console::warn(program.failed(cause, "").to_string());
                }
            }
            Err(Failure::Stopped) => {}
            Err(Failure::Fault(cause) | Failure::Aborted(cause)) if !self.has_caught_up => {
                return Err(program.failed(&cause, &session.process.kill()));
            }
            Err(Failure::Fault(cause) | Failure::Aborted(cause)) => {
                let cause = format!("failed after {}: it {cause}", spent(holds));
                console::warn(program.failed(&cause, &session.process.kill()).to_string());
                self.settle(attempt, Some(Outcome::Failed));
            }
        }
        Ok(())
    }

    /// Gives the run the session's results, if they are to replace those that it `holds`.
    fn publish(
        &mut self,
        session: &mut Session,
        is_done: bool,
        attempt: &mut Attempt,
        holds: &mut Evolution,
        logs: &mut Logs,
    ) -> Result<(), Error> {
        let search = &session.search;
        if !self.has_caught_up {
            if !catches_up(session.evolution.latest(search), is_done, holds.latest(search)) {
                return Ok(());
            }
            self.settle(attempt, None);
            self.has_caught_up = true;
            logs.clear();
            log_start(&attempt.start, logs)?;
            log_generations([(attempt.start.latest(search), Duration::ZERO)], logs)?;
        }
        log_generations(session.generations.drain(..), logs)?;
        log_improvements(session.evolution.take_improvements(), logs)?;
        holds.clone_from(&session.evolution);
        Ok(())
    }

    /// Makes the present attempt the stored one.
    fn settle(&mut self, attempt: &mut Attempt, outcome: Option<Outcome>) {
        attempt.budget = self.retry.take().unwrap_or(attempt.budget);
        attempt.outcome = outcome;
    }

    /// Why it cannot go on, if it cannot.
    pub(super) fn ending(&self, state: &State) -> Option<Ending> {
        Some(match state.attempt.as_ref()?.outcome.filter(|_| self.retry.is_none())? {
            Outcome::Done => Ending::SolverDone,
            Outcome::Failed => Ending::SolverFailed,
        })
    }
}
