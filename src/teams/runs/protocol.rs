//! Teams' side of the solver protocol. The messages are a format; see `docs/solvers.md`.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::Params;
use crate::harness::Error;
use crate::harness::solver::{Failure, PROTOCOL, Patience, Process, Program, Stop};
use crate::input::quoted;
use crate::teams::optimisers::{Evolution, Generation, Search};
use crate::teams::{Board, Kind};

/// A solver has no generations that rooklab could know of, so this many evaluations count as one.
pub(super) const GENERATION: u64 = 1000;
/// How long to answer requests before the loop gets its turn.
const STEP: Duration = Duration::from_millis(100);

/// One process of an outside solver: it asks for boards to be scored until it is done.
pub(super) struct Session {
    pub process: Process,
    pub search: Search,
    pub evolution: Evolution,
    /// The generations that have ended and are yet to be logged, each with its time.
    pub generations: Vec<(Generation, Duration)>,
    generation_began: Instant,
    budget: u64,
    spent: u64,
    patience: Patience,
}

impl Session {
    pub(super) fn start(
        program: &Program,
        params: &Params,
        search: &Search,
        start: &Evolution,
        budget: u64,
    ) -> Result<Self, Error> {
        Ok(Self {
            generation_began: Instant::now(),
            process: program.start(search.seed, &ToSolver::start(search, params, budget))?,
            search: search.clone(),
            evolution: start.clone(),
            generations: Vec::new(),
            budget,
            spent: 0,
            patience: Patience::default(),
        })
    }

    /// Answers requests for a moment, and says whether the solver is done.
    pub(super) fn serve(&mut self, stop: Stop) -> Result<bool, Failure> {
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
            let Request::Score { boards } = self.process.receive(stop)? else { return Ok(true) };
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
enum Request {
    Score { boards: Vec<String> },
    Done,
}

impl<'a> ToSolver<'a> {
    fn start(
        Search { start, pieces, seed, .. }: &'a Search,
        params: &'a Params,
        evaluations: u64,
    ) -> Self {
        Self::Start {
            protocol: PROTOCOL,
            puzzle: "teams",
            size: start.size(),
            teams: start.teams().len(),
            pieces,
            seed: *seed,
            evaluations,
            board: start.to_line(),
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
    use crate::teams::optimisers::Algorithm;
    use crate::teams::testing::boards;

    #[test]
    fn the_start_is_as_in_the_manual() {
        let search = Search::new(Board::empty(3, 2).unwrap(), Algorithm::Anneal);
        assert_eq!(
            serde_json::to_string(&ToSolver::start(&search, &Params::default(), 1000)).unwrap(),
            r#"{"type":"start","protocol":1,"puzzle":"teams","size":3,"teams":2,"pieces":["pawn","knight","bishop","rook","queen"],"seed":0,"evaluations":1000,"board":". . ./. . ./. . ."}"#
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
