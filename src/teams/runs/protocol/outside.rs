//! An evolution that an outside solver carries out. It saves no state, so it goes on by starting again.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::session::{GENERATION, Session};
use crate::harness::numbers::counted;
use crate::harness::run::{Logs, Stop, Total};
use crate::harness::solver::{Failure, Program, Solver};
use crate::harness::{Error, console};
use crate::teams::Evolution;
use crate::teams::runs::rows::{
    GENERATIONS, IMPROVEMENTS, generation_row, improvement_row, log_start,
};

/// The budget of a run that only its time limit is to end. It fits the integers of any language.
const UNLIMITED: u64 = i32::MAX as u64;

pub(crate) struct Outside {
    pub solver: Solver,
    /// The evolution before the solver's first board.
    start: Evolution,
    /// The evaluations that the solver is told of, on which its search may depend.
    pub budget: u64,
    ending: Option<Ending>,
    session: Option<Session>,
}

/// This is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Ending {
    Done,
    Failed,
}

/// As `experience.bin` holds it. The command is among the run's settings.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredOutside<'a> {
    start: Cow<'a, Evolution>,
    budget: u64,
    ending: Option<Ending>,
}

impl Outside {
    pub(crate) fn new(program: Program, start: Evolution) -> Self {
        let stored = StoredOutside { start: Cow::Owned(start), budget: 0, ending: None };
        Self::restore(Solver::Given(program), stored)
    }

    pub(crate) fn restore(
        solver: Solver,
        StoredOutside { start, budget, ending }: StoredOutside,
    ) -> Self {
        let mut start = start.into_owned();
        start.leave_to_solver();
        Self { solver, start, budget, ending, session: None }
    }

    pub(crate) const fn stored(&self) -> StoredOutside<'_> {
        StoredOutside {
            start: Cow::Borrowed(&self.start),
            budget: self.budget,
            ending: self.ending,
        }
    }

    /// A solver that has failed gets another try, and so does one that is given more evaluations.
    pub(crate) fn aim(&mut self, program: Program, total: Option<Total>) {
        let evaluations = |total: Total| total.effort.max(u64::from(total.rounds) * GENERATION);
        let budget = total.map_or(UNLIMITED, evaluations);
        if self.ending != Some(Ending::Done) || budget > self.budget {
            (self.ending, self.budget) = (None, budget);
        }
        self.solver = Solver::Given(program);
    }

    pub(crate) const fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.ending == Some(Ending::Failed)
    }

    pub(crate) fn step(
        &mut self,
        evolution: &mut Evolution,
        logs: &mut Logs,
        stop: Stop,
    ) -> Result<(), Error> {
        let program = self.solver.program()?;
        let Some(mut session) = self.session.take() else {
            self.session = Some(Session::start(program, &self.start, self.budget)?);
            return Ok(());
        };
        // What an earlier process had reached is given up only once this one has scored a board.
        let mut fresh = session.is_fresh().then(|| self.start.clone());
        let served = session.serve(fresh.as_mut().unwrap_or(evolution), stop);
        if let Some(fresh) = fresh.filter(|_| !session.is_fresh() || served == Ok(true)) {
            logs.clear();
            log_start(&self.start, logs)?;
            logs.append(GENERATIONS, [generation_row(self.start.generation(), Duration::ZERO)])?;
            *evolution = fresh;
        }
        if served != Ok(false) {
            session.round_off(evolution);
        }
        let rows = session.generations.drain(..).map(|(row, time)| generation_row(row, time));
        logs.append(GENERATIONS, rows)?;
        logs.append(IMPROVEMENTS, evolution.take_improvements().into_iter().map(improvement_row))?;

        match served {
            Ok(false) => self.session = Some(session),
            Ok(true) => {
                session.process.close(stop);
                self.ending = Some(Ending::Done);
            }
            Err(Failure::Stopped) => {}
            Err(Failure::Fault(cause)) if session.is_fresh() => {
                return Err(program.failed(&cause, &session.process.kill()));
            }
            Err(Failure::Fault(cause)) => {
                let spent = counted(evolution.generation().evaluations, "evaluations");
                let cause =
                    format!("failed after {spent}, and keeps the front of those: it {cause}");
                console::warn(program.failed(&cause, &session.process.kill()).to_string());
                self.ending = Some(Ending::Failed);
            }
        }
        Ok(())
    }
}
