//! An outside solver as an optimiser. It saves no state, so it goes on by starting again.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::optimiser::Optimiser;
use super::overrides::EvolutionOverrides;
use super::protocol::{GENERATION, Session};
use super::rows::{log_generations, log_improvements, log_start};
use crate::Params;
use crate::harness::numbers::counted;
use crate::harness::run::{
    Description, Ending, Launch, Logs, ParamFlags, Progress, Stop, Total, encode, settings_table,
};
use crate::harness::solver::{Failure, Solver};
use crate::harness::{Blame, Error, console};
use crate::teams::{Evolution, Generation};

/// The budget of a run that only its time limit is to end. It fits the integers of any language.
const UNLIMITED: u64 = i32::MAX as u64;

pub(super) struct Outside {
    solver: Solver,
    params: Params,
    stored: StoredOutside,
    /// The budget for another attempt, after one that has ended.
    retry: Option<u64>,
    session: Option<Session>,
    /// Whether the run holds the session's results, and no longer those of an earlier attempt.
    has_caught_up: bool,
}

/// The attempt whose results the run holds. The command is among the run's settings.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredOutside {
    /// The evolution before the solver's first board.
    start: Evolution,
    /// The evaluations that the solver is told of, on which its search may depend.
    budget: u64,
    outcome: Option<Outcome>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Outcome {
    Done,
    Failed,
}

impl Outside {
    /// Nothing is `stored` of a new run, whose `evolution` is the start.
    pub(super) fn new(
        solver: Solver,
        params: Params,
        evolution: &Evolution,
        stored: Option<StoredOutside>,
    ) -> Self {
        let new = || StoredOutside { start: evolution.clone(), budget: 0, outcome: None };
        let mut stored = stored.unwrap_or_else(new);
        stored.start.leave_to_solver();
        Self { solver, params, stored, retry: None, session: None, has_caught_up: false }
    }

    /// Gives the run the session's results, if they are to replace those that it `holds`.
    fn publish(
        &mut self,
        session: &mut Session,
        is_done: bool,
        holds: &mut Evolution,
        logs: &mut Logs,
    ) -> Result<(), Error> {
        if !self.has_caught_up {
            if !catches_up(session.evolution.generation(), is_done, holds.generation()) {
                return Ok(());
            }
            self.settle(None);
            self.has_caught_up = true;
            logs.clear();
            log_start(&self.stored.start, logs)?;
            log_generations([(self.stored.start.generation(), Duration::ZERO)], logs)?;
        }
        log_generations(session.generations.drain(..), logs)?;
        log_improvements(session.evolution.take_improvements(), logs)?;
        holds.clone_from(&session.evolution);
        Ok(())
    }

    /// Makes the present attempt the stored one.
    fn settle(&mut self, outcome: Option<Outcome>) {
        self.stored.budget = self.retry.take().unwrap_or(self.stored.budget);
        self.stored.outcome = outcome;
    }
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

impl Optimiser for Outside {
    /// A solver that has failed gets another try, and so does one that is given more evaluations.
    fn launch(&mut self, evolution: &Evolution, launch: Launch) -> Result<(), Error> {
        let Some(program) = launch.solver else { return Ok(()) };
        if program.timeout.problem.is_some() {
            let cause =
                "--solver-time-limit is for the endgame's problems; here, give --time-limit";
            return Err(Error::refused(cause, Blame::Settings));
        }
        self.solver = Solver::Given(program.clone());
        let completed = self.has_begun(evolution).then(|| evolution.generation().number as u32);
        let total = launch.total(&Progress { completed, ..Progress::default() });
        let evaluations = |total: Total| total.effort.max(u64::from(total.rounds) * GENERATION);
        let budget = total.map_or(UNLIMITED, evaluations);
        match self.stored.outcome {
            None => self.stored.budget = budget,
            Some(Outcome::Done) if budget <= self.stored.budget => {}
            Some(_) => self.retry = Some(budget),
        }
        Ok(())
    }

    fn step(&mut self, holds: &mut Evolution, logs: &mut Logs, stop: Stop) -> Result<(), Error> {
        let program = self.solver.program()?.clone();
        let spent = |holds: &Evolution| counted(holds.generation().evaluations, "evaluations");
        let Some(mut session) = self.session.take() else {
            let (start, budget) = (&self.stored.start, self.retry.unwrap_or(self.stored.budget));
            self.session = Some(Session::start(&program, &self.params, start, budget)?);
            if holds.generation().evaluations > 0 {
                console::note(&format!(
                    "The solver starts again. Until it catches up, the run keeps the front of its {}.",
                    spent(holds)
                ));
            }
            return Ok(());
        };
        let served = session.serve(stop);
        self.publish(&mut session, served == Ok(true), holds, logs)?;
        match served {
            Ok(false) => self.session = Some(session),
            Ok(true) => {
                session.process.close(stop);
                self.settle(Some(Outcome::Done));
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
                self.settle(Some(Outcome::Failed));
            }
        }
        Ok(())
    }

    fn describe(&self, evolution: &Evolution) -> Description {
        let all = settings_table(&EvolutionOverrides::exactly(evolution.settings()));
        let mut settings = self.solver.settings(all, &["size", "teams", "pieces"]);
        settings.extend(settings_table(&ParamFlags::from(&self.params)));
        let has_failed = self.ending(evolution) == Some(Ending::SolverFailed);
        let failure = "its solver failed, and it holds the front reached until then";
        Description {
            settings,
            revisions: self.solver.revisions(),
            extra_identity: vec![("budget", self.stored.budget.to_string())],
            caveat: has_failed.then(|| failure.to_owned()),
            ..Description::default()
        }
    }

    fn has_begun(&self, evolution: &Evolution) -> bool {
        self.stored.outcome.is_some() || evolution.generation().evaluations > 0
    }

    fn ending(&self, _: &Evolution) -> Option<Ending> {
        Some(match self.stored.outcome.filter(|_| self.retry.is_none())? {
            Outcome::Done => Ending::SolverDone,
            Outcome::Failed => Ending::SolverFailed,
        })
    }

    fn store(&self, bytes: &mut Vec<u8>) {
        encode(&(false, Some(&self.stored)), bytes);
    }
}
