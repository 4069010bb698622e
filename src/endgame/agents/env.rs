//! An agent's only ways to the rules: a [`Task`] to be measured on, and its [`Env`] to learn in. Both
//! keep their games private, so every move that an agent makes is counted.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::metrics::Metrics;
use crate::endgame::error::Error;
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Game, Move, Position, Rules, Size, Square, Step};
use crate::endgame::search::{BoxHeuristic, Evaluator, Halt, Heuristic, Search};
use crate::endgame::settings::Settings;
use crate::harness::solver::{Program, Stop};

/// All that an agent is given, whichever agent that is.
pub(crate) struct Task {
    pub settings: Settings,
    pub rules: Rules,
    pub seed: u64,
    pub heuristic: &'static dyn Heuristic,
    pub solver: Option<Program>,
    /// Those to learn from, or to solve outside a run.
    pub problems: Arc<[Problem]>,
    /// The starts of the test problems, with their equivalents.
    pub held_out: FxHashSet<Position>,
    /// The epochs that the agent has learnt.
    pub epochs: u32,
    /// Whether each solution lists the moves that were tried.
    pub is_traced: bool,
    /// By side. Those that have no problem are built when they are first played.
    games: [OnceLock<Game>; Size::MAX.get() as usize + 1],
}

impl Task {
    /// Fails unless the defender plays on the board of `size`, and on all that the task comes to.
    pub(crate) fn new(
        settings: Settings,
        size: Size,
        problems: Arc<[Problem]>,
    ) -> Result<Self, Error> {
        let task = Self {
            rules: settings.rules.on(size),
            settings,
            seed: 0,
            heuristic: &BoxHeuristic,
            solver: None,
            problems,
            held_out: FxHashSet::default(),
            epochs: 0,
            is_traced: false,
            games: Default::default(),
        };
        Game::check(task.rules_on(task.settings.largest_board(size)))?;
        for problem in task.problems.iter() {
            task.prepare(problem.position.size())?;
        }
        Ok(task)
    }

    /// Builds the game on a board before threads come to wait for it.
    pub(crate) fn prepare(&self, size: Size) -> Result<(), Error> {
        Game::check(self.rules_on(size))?;
        self.game(size);
        Ok(())
    }

    pub(crate) const fn rules_on(&self, size: Size) -> Rules {
        Rules { size, ..self.rules }
    }

    /// A search from `start` that has not begun.
    pub(super) fn search<'a>(
        &'a self,
        start: Position,
        evaluator: Evaluator<'a>,
        stop: Stop<'a>,
    ) -> Search<'a> {
        let search =
            Search::new(self.game(start.size()), evaluator, self.settings.search.budget, start);
        search.until(stop).traced(self.is_traced)
    }

    /// The environment for the rest of the next epoch, which has `spent` so many positions already.
    pub(crate) fn env<'a>(&'a self, spent: u64, stop: Stop<'a>) -> Env<'a> {
        let allowance = self.settings.epoch_cost.unwrap_or(u64::MAX);
        let (status, metrics) = (Status::Complete, Metrics::default());
        Env { task: self, allowance, spent, stop, rng: None, status, metrics }
    }

    #[inline]
    fn game(&self, size: Size) -> &Game {
        let build = || Game::new(self.rules_on(size)).expect("the defender plays on this board");
        self.games[usize::from(size.get())].get_or_init(build)
    }
}

/// Where a call of [`Agent::learn`](super::Agent::learn) has left the epoch.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Status {
    Complete,
    /// It is complete, and further epochs would add nothing.
    Spent,
    /// This share of it is done, and the agent saves the work.
    Paused(f64),
    /// This share of it is done, but after an interruption the work will be done and paid for anew.
    Unsaved(f64),
    /// The user has asked to stop, and the agent is back at what it saves.
    Interrupted,
    /// The agent has broken down, for this reason.
    Failed(String),
}

/// The game as a learning [`Agent`](crate::endgame::Agent) sees it, for one epoch.
///
/// Problems, random starts and [legal moves](Position::moves) are free. Each move that is applied
/// costs one position of the epoch's allowance. There is no way round the counter:
///
/// ```compile_fail,E0616
/// fn peek(env: &rooklab::endgame::Env, position: rooklab::endgame::Position) {
///     env.task.game(position.size()).successors(position);
/// }
/// ```
pub struct Env<'a> {
    task: &'a Task,
    allowance: u64,
    spent: u64,
    stop: Stop<'a>,
    rng: Option<Xoshiro256PlusPlus>,
    /// An agent that pauses says here how far it has come.
    pub(crate) status: Status,
    pub(crate) metrics: Metrics,
}

impl<'a> Env<'a> {
    /// The allowance of an agent that learns for as long as it may, without `--epoch-cost`.
    const DEFAULT_ALLOWANCE: u64 = 100_000;

    /// The board of the problems, the defender and the origin.
    #[must_use]
    pub const fn rules(&self) -> Rules {
        self.task.rules
    }

    /// The number of this epoch, from 1.
    #[must_use]
    pub const fn epoch(&self) -> u32 {
        self.task.epochs.saturating_add(1)
    }

    /// A seed for this epoch's random numbers. It follows from the run's seed and the epoch.
    #[must_use]
    pub fn seed(&self) -> u64 {
        xxh3_64_with_seed(&self.epoch().to_le_bytes(), self.task.seed)
    }

    /// The positions that this epoch may still generate.
    #[must_use]
    pub const fn left(&self) -> u64 {
        self.allowance.saturating_sub(self.spent)
    }

    /// The training problems.
    #[must_use]
    pub fn problems(&self) -> &'a [Problem] {
        &self.task.problems
    }

    /// A random legal position that is not the start of a test problem, unless there is none.
    pub fn random_start(&mut self) -> Option<Position> {
        // The agent is likely to use the plain seed, and must not get the same numbers.
        let mut rng = self.rng.take().unwrap_or_else(|| SeedableRng::seed_from_u64(!self.seed()));
        let start = self.draw_start(&mut rng);
        self.rng = Some(rng);
        start
    }

    /// Whether `position` is the start of a test problem, which an agent may not learn from.
    /// Against the perfect defender, its mirror images count too.
    #[must_use]
    pub fn is_held_out(&self, position: Position) -> bool {
        self.task.held_out.contains(&position)
    }

    /// Notes a figure of the agent's own, such as its loss. The run's `metrics.csv` gets the mean
    /// of each name's values in the epoch, and its report plots them. An epoch may have 100 names.
    pub fn log(&mut self, name: &str, value: f64) {
        self.metrics.add(name, value, 1);
    }

    /// Applies a white move and Black's reply, at the cost of one position. If `position` is held
    /// out, the move is neither applied nor counted, and the result is `None`.
    ///
    /// # Errors
    /// If the allowance is spent, the user has asked to stop, or the move is illegal.
    pub fn step(&mut self, position: Position, white: Move) -> Result<Option<Step>, Halt> {
        let is_played = Game::check(self.task.rules_on(position.size())).is_ok();
        if self.is_stopped() {
            Err(Halt::Interrupted)
        } else if !is_played || position.moves().all(|legal| legal != white) {
            Err(Halt::IllegalMove { position, white })
        } else if self.is_held_out(position) {
            Ok(None)
        } else {
            self.play(position, white).map(Some).ok_or(Halt::Budget)
        }
    }
}

impl<'a> Env<'a> {
    pub(crate) const fn task(&self) -> &'a Task {
        self.task
    }

    /// `--epoch-cost`. Without it, an agent's epoch is as long as the agent makes it.
    pub(crate) const fn epoch_cost(&self) -> Option<u64> {
        self.task.settings.epoch_cost
    }

    /// The positions that this epoch has generated so far.
    pub(crate) const fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) const fn stop(&self) -> Stop<'a> {
        self.stop
    }

    pub(crate) fn is_stopped(&self) -> bool {
        (self.stop)()
    }

    /// For an agent whose epoch has no end of its own.
    pub(crate) fn limit_by_default(&mut self) {
        self.allowance = self.task.settings.epoch_cost.unwrap_or(Self::DEFAULT_ALLOWANCE);
    }

    /// As [`Self::random_start`], with the caller's random numbers.
    pub(crate) fn draw_start(&self, rng: &mut Xoshiro256PlusPlus) -> Option<Position> {
        const DRAWS: usize = 10_000;
        let size = self.rules().size;
        let is_allowed = |&start: &Position| !self.is_held_out(start);
        let draw = |_| {
            let mut line = || rng.random_range(0..size.side());
            let mut square = || Square::at(line(), line());
            Position::new(size, square(), square(), square()).ok().filter(is_allowed)
        };
        (0..DRAWS).find_map(draw).or_else(|| Position::all(size).find(is_allowed))
    }

    /// As [`Self::step`], for an inner loop that has made its checks itself. Gives `None` if the
    /// allowance is spent.
    #[inline]
    pub(crate) fn play(&mut self, position: Position, white: Move) -> Option<Step> {
        (self.spent < self.allowance).then(|| {
            self.spent += 1;
            self.task.game(position.size()).play_legal(position, white)
        })
    }

    /// Lets `strategy` search from `start`, within the budget of a search and the allowance.
    pub(crate) fn search<R>(
        &mut self,
        start: Position,
        evaluator: Evaluator,
        strategy: impl FnOnce(&mut Search) -> R,
    ) -> R {
        let Task { settings, held_out, .. } = self.task;
        let budget = self.left().min(settings.search.budget.into()) as u32;
        let search = Search::new(self.task.game(start.size()), evaluator, budget, start);
        let mut search = search.until(self.stop).holding_out(held_out);
        let result = strategy(&mut search);
        self.spent += u64::from(search.generated());
        result
    }

    /// Pays for positions that were generated while the agent was measured, and that it learns from.
    pub(crate) const fn charge(&mut self, positions: u64) {
        self.spent = self.spent.saturating_add(positions);
    }

    /// Does `work` on each of `items` in parallel, each with an equal share of `allowance`, which
    /// must be left. The results do not depend on the number of threads.
    pub(crate) fn share_out<T: Send, R: Send>(
        &mut self,
        allowance: u64,
        items: &mut [T],
        work: impl Fn(&mut T, &mut Env) -> R + Sync,
    ) -> Vec<R> {
        let (allowance, count) = (allowance.min(self.left()), items.len() as u64);
        let run = |(number, item): (usize, &mut T)| {
            let allowance = allowance / count + u64::from((number as u64) < allowance % count);
            let mut env = Env { allowance, ..self.task.env(0, self.stop) };
            (work(item, &mut env), env.spent)
        };
        let done: Vec<_> = items.par_iter_mut().enumerate().with_max_len(1).map(run).collect();
        let gather = |(result, spent)| {
            self.spent += spent;
            result
        };
        done.into_iter().map(gather).collect()
    }
}

impl fmt::Debug for Env<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Env");
        fields.field("epoch", &self.epoch()).field("spent", &self.spent).finish_non_exhaustive()
    }
}
