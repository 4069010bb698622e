//! An outside solver as an optimiser, and teams' side of the protocol. A solver saves no state, so it
//! goes on by starting again.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::files::{log_generations, log_improvements, log_start};
use super::state::{Attempt, Outcome, State};
use crate::Params;
use crate::harness::numbers::counted;
use crate::harness::run::{Ending, Logs, Total};
use crate::harness::solver::{Failure, PROTOCOL, Patience, Process, Program, Stop};
use crate::harness::{Error, console};
use crate::input::quoted;
use crate::teams::optimisers::{Evolution, Generation, Search};
use crate::teams::{Board, Kind};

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

/// A solver has no generations that rooklab could know of, so this many evaluations count as one.
const GENERATION: u64 = 1000;
/// How long to answer requests before the loop gets its turn.
const STEP: Duration = Duration::from_millis(100);

/// One process of an outside solver: it asks for boards to be scored until it is done.
struct Session {
    process: Process,
    search: Search,
    evolution: Evolution,
    /// The generations that have ended and are yet to be logged, each with its time.
    generations: Vec<(Generation, Duration)>,
    generation_began: Instant,
    budget: u64,
    spent: u64,
    patience: Patience,
}

impl Session {
    fn start(
        program: &Program,
        params: &Params,
        search: &Search,
        start: &Evolution,
        budget: u64,
    ) -> Result<Self, Error> {
        Ok(Self {
            generation_began: Instant::now(),
            process: program.start(search.seed, &ToSolver::start(search, start, params, budget))?,
            search: search.clone(),
            evolution: start.clone(),
            generations: Vec::new(),
            budget,
            spent: 0,
            patience: Patience::default(),
        })
    }

    /// Answers requests for a moment, and says whether the solver is done.
    fn serve(&mut self, stop: Stop) -> Result<bool, Failure> {
        let served = self.answer(stop);
        // A last, short generation lets the logs reach as far as the front.
        if served != Ok(false) && self.evolution.generation < self.spent.div_ceil(GENERATION) {
            self.end_generation();
        }
        served
    }

    /// Once the budget is spent it goes on until the solver is done, since the run is over then.
    fn answer(&mut self, stop: Stop) -> Result<bool, Failure> {
        let began = Instant::now();
        while self.spent == self.budget || began.elapsed() < STEP {
            let FromSolver::Score { boards } = self.process.receive(stop)? else { return Ok(true) };
            let fitting = usize::try_from(self.budget - self.spent).unwrap_or(usize::MAX);
            let scores = boards.iter().take(fitting).map(|line| self.score(line));
            let scores = scores.collect::<Result<_, _>>()?;
            self.patience.note(self.spent)?;
            self.process
                .send(&ToSolver::Scored { left: self.budget - self.spent, scores }, stop)?;
        }
        Ok(false)
    }

    fn score(&mut self, line: &str) -> Result<(usize, f64), Failure> {
        let board = board(line, &self.search).map_err(|cause| {
            Failure::fault(format!("asked for the illegal board {}: {cause}", quoted(line)))
        })?;
        let score = self.evolution.score(&board);
        self.spent += 1;
        if self.spent.is_multiple_of(GENERATION) {
            self.end_generation();
        }
        Ok((score.attacks, score.weakest.points()))
    }

    fn end_generation(&mut self) {
        let began = std::mem::replace(&mut self.generation_began, Instant::now());
        self.evolution.generation = self.evolution.generation.saturating_add(1);
        self.generations.push((self.evolution.latest(&self.search), began.elapsed()));
    }
}

/// The messages are a format; see `docs/solvers.md`.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum ToSolver<'a> {
    Start {
        protocol: u32,
        puzzle: &'static str,
        size: usize,
        teams: usize,
        pieces: &'a BTreeSet<Kind>,
        seed: u64,
        evaluations: u64,
        board: String,
        /// The boards that the run has before the solver's first, and their scores.
        front: Vec<String>,
        scores: Vec<(usize, f64)>,
        #[serde(skip_serializing_if = "Params::is_empty")]
        params: &'a Params,
    },
    Scored {
        left: u64,
        scores: Vec<(usize, f64)>,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
enum FromSolver {
    Score { boards: Vec<String> },
    Done,
}

impl<'a> ToSolver<'a> {
    fn start(
        Search { start, pieces, seed, .. }: &'a Search,
        evolution: &Evolution,
        params: &'a Params,
        evaluations: u64,
    ) -> Self {
        let front = || evolution.front();
        // An empty start must not hide an inherited front from a solver that takes one board.
        let inherited =
            front().map(|(_, board)| board).find(|it| start.is_empty() && !it.is_empty());
        Self::Start {
            protocol: PROTOCOL,
            puzzle: "teams",
            size: start.size(),
            teams: start.teams().len(),
            pieces,
            seed: *seed,
            evaluations,
            board: inherited.unwrap_or(start).to_line(),
            front: front().map(|(_, board)| board.to_line()).collect(),
            scores: front().map(|(score, _)| (score.attacks, score.weakest.points())).collect(),
            params,
        }
    }
}

/// The board that `line` spells as `front.csv` does, or why it is none of this game.
fn board(line: &str, search: &Search) -> Result<Board, String> {
    let read = Board::read(line, Some(search.start.teams().len()));
    let board = read.map_err(|error| error.faults()[0].message.clone())?;
    search.check_board(&board).map_err(|error| error.to_string())?;
    Ok(board)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::teams::optimisers::{Algorithm, Variations};
    use crate::teams::testing::boards;

    #[test]
    fn the_start_is_as_in_the_manual() {
        let search = Search::new(Board::empty(3, 2).unwrap(), Algorithm::Anneal);
        let start = Evolution::new(&search, &[], &Variations::default()).unwrap();
        assert_eq!(
            serde_json::to_string(&ToSolver::start(&search, &start, &Params::default(), 1000))
                .unwrap(),
            r#"{"type":"start","protocol":1,"puzzle":"teams","size":3,"teams":2,"pieces":["pawn","knight","bishop","rook","queen"],"seed":0,"evaluations":1000,"board":". . ./. . ./. . .","front":[". . ./. . ./. . ."],"scores":[[0,0.0]]}"#
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_board_is_read_as_it_is_written(original in boards(2..10_usize)) {
            let search = Search::new(original.cleared(), Algorithm::Anneal);
            prop_assert_eq!(board(&original.to_line(), &search), Ok(original));
        }

        #[test]
        fn a_line_that_is_accepted_is_a_board_of_the_game(
            line in r"((\.|RQ|GN|BQ|RR|é|) ?){1,3}(/((\.|RQ|GN) ){1,3}){0,2}",
        ) {
            let mut search = Search::new(Board::empty(2, 2).unwrap(), Algorithm::Anneal);
            search.pieces = [Kind::Queen, Kind::Knight].into();
            if let Ok(read) = board(&line, &search) {
                prop_assert_eq!(read.to_line().replace([' ', '.'], ""), line.replace([' ', '.'], ""));
                prop_assert!(!line.contains("BQ") && !line.contains("RR"));
            }
        }
    }
}
