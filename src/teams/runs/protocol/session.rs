//! One process of an outside solver: it asks for boards to be scored until it is done.

use std::time::{Duration, Instant};

use super::messages::{self, Request, ToSolver};
use crate::harness::Error;
use crate::harness::run::Stop;
use crate::harness::solver::{Failure, Patience, Process, Program};
use crate::input::quoted;
use crate::teams::{Evolution, Generation};

/// A solver has no generations that rooklab could know of, so this many evaluations count as one.
pub(super) const GENERATION: u64 = 1000;
/// How long to answer requests before the loop gets its turn.
const STEP: Duration = Duration::from_millis(100);

pub(super) struct Session {
    pub process: Process,
    budget: u64,
    left: u64,
    patience: Patience,
    generation_began: Instant,
    /// The generations that have ended and are yet to be logged, each with its time.
    pub generations: Vec<(Generation, Duration)>,
}

impl Session {
    pub(super) fn start(
        program: &Program,
        evolution: &Evolution,
        budget: u64,
    ) -> Result<Self, Error> {
        let generation_began = Instant::now();
        let process = program.start(&ToSolver::start(evolution.settings(), budget))?;
        let (patience, generations) = (Patience::default(), Vec::new());
        Ok(Self { process, budget, left: budget, patience, generation_began, generations })
    }

    /// Answers requests for a moment, and says whether the solver is done. Once the budget is spent
    /// it goes on until then, since the run is over with this step.
    pub(super) fn serve(&mut self, evolution: &mut Evolution, stop: Stop) -> Result<bool, Failure> {
        let began = Instant::now();
        while self.left == 0 || began.elapsed() < STEP {
            let Request::Score { boards } = self.process.receive(stop)? else { return Ok(true) };
            let fitting = usize::try_from(self.left).unwrap_or(usize::MAX);
            let scores = boards.iter().take(fitting).map(|line| self.score(evolution, line));
            let scores = scores.collect::<Result<_, _>>()?;
            self.patience.note(self.budget - self.left)?;
            self.process.send(&ToSolver::Scored { left: self.left, scores }, stop)?;
        }
        Ok(false)
    }

    /// Whether it has had no board scored yet.
    pub(super) const fn is_fresh(&self) -> bool {
        self.left == self.budget
    }

    /// Ends a generation that has begun, so that the logs reach as far as the front.
    pub(super) fn round_off(&mut self, evolution: &mut Evolution) {
        if evolution.generation().number * GENERATION < self.budget - self.left {
            self.end_generation(evolution);
        }
    }

    fn score(&mut self, evolution: &mut Evolution, line: &str) -> Result<(usize, f64), Failure> {
        let board = messages::board(line, evolution.settings()).map_err(|cause| {
            Failure::fault(format!("asked for the illegal board {}: {cause}", quoted(line)))
        })?;
        let score = evolution.score_for_solver(&board);
        self.left -= 1;
        if (self.budget - self.left).is_multiple_of(GENERATION) {
            self.end_generation(evolution);
        }
        Ok((score.attacks, score.weakest.points()))
    }

    fn end_generation(&mut self, evolution: &mut Evolution) {
        let began = std::mem::replace(&mut self.generation_began, Instant::now());
        self.generations.push((evolution.end_solvers_generation(), began.elapsed()));
    }
}
