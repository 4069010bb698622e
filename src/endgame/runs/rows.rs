//! The endgame's names in the harness, its attempts, and the rows of its logs.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Defender, Game, Origin, Position, Rules, Size, Square, Step};
use crate::endgame::search::{Outcome, Solution, Turn};
use crate::harness::run::{LogSpec, Profile};
use crate::harness::sheet::{guard, rounded, unguard};
use crate::input::is_space;

pub(crate) use crate::harness::compare::Set;

pub(crate) const PROFILE: Profile = Profile {
    name: "endgame",
    command: "rooklab train",
    rounds: "epochs",
    default_rounds: 10,
    cost_unit: "positions",
    effort: None,
    cost_column: "learning_generated",
    logs: &[EPOCHS, RESULTS, METRICS],
    other_csvs: &[METRICS.header],
};

pub(crate) const RESULTS: LogSpec = LogSpec {
    name: "results.csv",
    header: "epoch,set,problem,outcome,moves,optimal_moves,generated,time_us,position,size,defender,origin,strategy,budget,line",
};

pub(crate) const EPOCHS: LogSpec = LogSpec {
    name: "epochs.csv",
    header: "epoch,set,problems,solved,optimal,mean_moves,mean_generated,learning_generated,table_size,time_ms,quality,effort",
};

pub(crate) const METRICS: LogSpec = LogSpec { name: "metrics.csv", header: "epoch,name,value" };

/// One search for one problem.
#[derive(Debug, Clone)]
pub(crate) struct Attempt {
    pub problem: Problem,
    pub rules: Rules,
    /// The name of the strategy, or the command of the solver.
    pub player: Arc<str>,
    /// The answer key has none, as it makes no search.
    pub budget: Option<u32>,
    pub solution: Solution,
    /// The shortest mate there is, on boards that have a tablebase.
    pub optimal_moves: Option<u32>,
    pub time: Duration,
}

impl Attempt {
    /// The positions that the search generated, if there was one.
    pub(crate) fn generated(&self) -> Option<u32> {
        self.budget.map(|_| self.solution.generated)
    }
}

/// A row of [`RESULTS`].
#[derive(Serialize, Deserialize)]
pub(crate) struct ResultRow<'a> {
    pub epoch: u32,
    pub set: Set,
    problem: Cow<'a, str>,
    outcome: Outcome,
    moves: Option<u32>,
    optimal_moves: Option<u32>,
    generated: Option<u32>,
    time_us: Option<u64>,
    pub position: String,
    size: u8,
    defender: Defender,
    origin: Origin,
    strategy: Cow<'a, str>,
    budget: Option<u32>,
    /// White's moves.
    line: String,
}

impl<'a> ResultRow<'a> {
    pub(crate) fn new(epoch: u32, set: Set, attempt: &'a Attempt) -> Self {
        let Attempt { problem, rules, solution, .. } = attempt;
        Self {
            epoch,
            set,
            problem: guard(&problem.name),
            outcome: solution.outcome,
            moves: solution.moves(),
            optimal_moves: attempt.optimal_moves,
            generated: attempt.generated(),
            time_us: attempt.budget.map(|_| attempt.time.as_micros() as u64),
            position: problem.position.to_string(),
            size: rules.size.get(),
            defender: rules.defender,
            origin: rules.origin,
            strategy: guard(&attempt.player),
            budget: attempt.budget,
            line: solution.turns.iter().map(|turn| turn.white.uci(turn.position)).join(" "),
        }
    }

    /// What a comparison goes by: whether it mated, its effort, and its moves.
    pub(crate) fn standing(&self) -> (bool, u32, u32) {
        let effort = if self.moves.is_some() { self.generated } else { self.budget };
        (self.moves.is_some(), effort.unwrap_or(0), self.moves.unwrap_or(0))
    }

    /// The attempt that it tells of, unless its line cannot be played.
    pub(crate) fn attempt(&self) -> Option<Attempt> {
        let rules = Rules {
            size: Size::new(self.size.into()).ok()?,
            defender: self.defender,
            origin: self.origin,
        };
        let start = Position::parse(&self.position, rules.size).ok()?;
        let turns = match self.outcome {
            Outcome::Mate => replay(&Game::new(rules).ok()?, start, &moves_of(&self.line)?)?,
            _ => Vec::new(),
        };
        Some(Attempt {
            problem: Problem::new(unguard(&self.problem), start),
            rules,
            player: unguard(&self.strategy).into(),
            budget: self.budget,
            solution: Solution::new(self.outcome, turns, self.generated.unwrap_or(0)),
            optimal_moves: self.optimal_moves,
            time: Duration::from_micros(self.time_us.unwrap_or(0)),
        })
    }
}

/// The squares that each move of a line goes from and to, unless it is not in UCI.
pub(super) fn moves_of(line: &str) -> Option<Vec<[&str; 2]>> {
    let is_square = |name| Square::from_name(name, Size::MAX).is_some();
    let words = line.split(|c: char| is_space(c) || ",;+#".contains(c)).filter(|it| !it.is_empty());
    let squares = |word| {
        let (from, to) = str::split_at(word, word.rfind(|c: char| c.is_ascii_alphabetic())?);
        (is_square(from) && is_square(to)).then_some([from, to])
    };
    words.map(squares).collect()
}

/// The turns of those moves, if they are legal from `start` and end in mate.
pub(super) fn replay(game: &Game, start: Position, moves: &[[&str; 2]]) -> Option<Vec<Turn>> {
    let (mut step, mut turns) = (Step::Continues(start), Vec::new());
    for names in moves {
        let position = step.next()?;
        let [from, to] = names.map(|name| Square::from_name(name, start.size()));
        let white = position
            .moves()
            .find(|it| Some(position.square_of(it.piece)) == from && Some(it.to) == to)?;
        step = game.play(position, white)?;
        turns.push(Turn { position, white, reply: step.next().map(Position::black_king) });
    }
    (step == Step::Mate).then_some(turns)
}

/// Sums over attempts.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tally {
    pub problems: u32,
    pub solved: u32,
    /// The problems whose shortest mate the tablebase knows.
    pub measured: u32,
    pub optimal: u32,
    pub moves: u64,
    pub generated: u64,
    pub quality: f64,
    pub effort: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, attempt: &Attempt) {
        let moves = attempt.solution.moves();
        self.problems += 1;
        self.solved += u32::from(moves.is_some());
        self.measured += u32::from(attempt.optimal_moves.is_some());
        self.optimal += u32::from(moves.is_some() && moves == attempt.optimal_moves);
        self.moves = self.moves.saturating_add(moves.unwrap_or(0).into());
        self.generated = self.generated.saturating_add(attempt.solution.generated.into());
        if let Some((shortest, found)) = attempt.optimal_moves.zip(moves) {
            self.quality += f64::from(shortest) / f64::from(found);
        }
        let effort = if moves.is_some() { attempt.generated() } else { attempt.budget };
        self.effort = self.effort.saturating_add(effort.unwrap_or(0).into());
    }

    /// Compares two on the same problems: by their mates, their quality and then their effort. Where
    /// the quality is unknown, the moves stand in for it.
    pub(super) fn is_as_good_as(&self, other: &Self) -> bool {
        // The epochs of formats 1 to 3 have neither quality nor effort.
        let are_whole = self.effort > 0 && other.effort > 0;
        let merit = |own: &Self| {
            // Rounding hides the order in which the same mates were added up.
            let quality = if are_whole && own.measured == own.problems {
                (1e6 * own.quality).round() as i64
            } else {
                (own.moves as i64).saturating_neg()
            };
            (own.solved, quality, Reverse(if are_whole { own.effort } else { own.generated }))
        };
        merit(self) >= merit(other)
    }

    /// Over the solved problems.
    pub(crate) fn mean_moves(&self) -> Option<f64> {
        (self.solved > 0).then(|| self.moves as f64 / f64::from(self.solved))
    }

    /// Over all problems.
    pub(crate) fn mean_generated(&self) -> f64 {
        self.generated as f64 / f64::from(self.problems.max(1))
    }
}

/// One set of problems after one epoch.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct EpochSummary {
    pub epoch: u32,
    pub set: Set,
    pub tally: Tally,
    /// Nothing is learnt from the test set, so there this is 0.
    pub learning_generated: u64,
    pub table_size: u64,
    /// For measuring the set, and for the training set also for learning.
    pub time_us: u64,
}

impl EpochSummary {
    pub(super) fn begin(epoch: u32, set: Set) -> Self {
        Self {
            epoch,
            set,
            tally: Tally::default(),
            learning_generated: 0,
            table_size: 0,
            time_us: 0,
        }
    }

    /// Its row of [`EPOCHS`].
    pub(super) fn row(&self) -> impl Serialize {
        let Self { epoch, set, tally, learning_generated, table_size, time_us } = *self;
        let optimal = (tally.measured > 0).then_some(tally.optimal);
        let means = (tally.mean_moves().map(rounded), rounded(tally.mean_generated()));
        let problems = f64::from(tally.problems);
        // A millionth tells a single long mate among thousands of problems.
        let quality = (1e6 * tally.quality / problems).round() / 1e6;
        (
            epoch,
            set,
            tally.problems,
            tally.solved,
            optimal,
            means,
            learning_generated,
            table_size,
            time_us / 1000,
            (tally.measured == tally.problems).then_some(quality),
            rounded(tally.effort as f64 / problems),
        )
    }
}
