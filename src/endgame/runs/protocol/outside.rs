//! The training of an outside solver, of which rooklab keeps just the state that it saves.

use std::sync::Arc;

use serde_json::value::RawValue;

use super::{Briefing, Session};
use crate::endgame::{Game, Problem, TrainingSettings};
use crate::harness::Error;
use crate::harness::run::Stop;
use crate::harness::solver::{Program, Solver};

pub(crate) struct Outside {
    pub solver: Solver,
    pub state: Option<Arc<RawValue>>,
    /// The epochs that the state has been through in this run.
    pub epochs: u32,
    /// An epoch is one process, so one that is cut short is not stored, and starts again.
    under_way: Option<Epoch>,
}

struct Epoch {
    session: Session,
    solved: usize,
    generated: u64,
}

impl Outside {
    pub(crate) const FOREIGN_EXPERIENCE: &str =
        "the experience is of a built-in strategy, and of no use to an outside solver";

    pub(crate) const fn new(solver: Solver, state: Option<Arc<RawValue>>, epochs: u32) -> Self {
        Self { solver, state, epochs, under_way: None }
    }

    /// Lets `program` play with the saved state.
    pub(crate) fn briefing(&self, program: &Program, seed: u64) -> Briefing {
        Briefing { program: program.clone(), seed, epoch: self.epochs, state: self.state.clone() }
    }

    /// The problems that the epoch under way has been through.
    pub(crate) fn progress(&self) -> usize {
        self.under_way.as_ref().map_or(0, |epoch| epoch.solved)
    }

    /// Gives the solver the next of `problems`, or asks for its state after the last. It is then
    /// that the positions of the whole epoch are returned; until then, none.
    pub(crate) fn learn(
        &mut self,
        game: &Game,
        problems: &[Problem],
        TrainingSettings { seed, search, .. }: TrainingSettings,
        stop: Stop,
    ) -> Result<u64, Error> {
        let briefing =
            Briefing { epoch: self.epochs + 1, ..self.briefing(self.solver.program()?, seed) };
        let mut epoch = self.under_way.take().unwrap_or_else(|| Epoch {
            session: Session::learning(briefing, game.rules(), search.budget),
            solved: 0,
            generated: 0,
        });
        if let Some(problem) = problems.get(epoch.solved) {
            if let Some(solution) = epoch.session.solve(game, problem, stop)? {
                epoch.solved += 1;
                epoch.generated += u64::from(solution.generated);
                self.under_way = Some(epoch);
            }
        } else if let Some(saved) = epoch.session.save(stop)? {
            (self.state, self.epochs) = (saved.state.map(Arc::from), self.epochs + 1);
            return Ok(epoch.generated);
        }
        Ok(0)
    }
}
