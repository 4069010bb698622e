//! Solving problems as `solve` does, and measuring the results against the tablebase.

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use super::{Algorithms, Named};
use crate::endgame::{
    Experience, Game, Heuristic, Problem, Rules, SearchSettings, Size, Solution, Solver, Tablebase,
};
use crate::harness::Error;
use crate::harness::run::Stop;

/// One search for one problem.
#[derive(Debug, Clone)]
pub(crate) struct Attempt {
    pub problem: Problem,
    pub rules: Rules,
    /// The name of the strategy.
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

/// Solves problems on boards of any sizes, under one defender and origin.
#[derive(Clone)]
pub(crate) struct Benchmark<'a> {
    games: BTreeMap<Size, Game>,
    settings: SearchSettings,
    algorithms: Algorithms,
    /// Used on the boards that it serves.
    experience: Option<&'a Experience>,
    /// Whether each solution lists the moves that were tried.
    pub is_traced: bool,
}

impl<'a> Benchmark<'a> {
    /// Prepares a game for each of `sizes`, with the defender and origin of `rules`.
    pub(crate) fn new(
        sizes: impl IntoIterator<Item = Size>,
        rules: Rules,
        settings: SearchSettings,
        algorithms: Algorithms,
        experience: Option<&'a Experience>,
    ) -> Result<Self, Error> {
        settings.check()?;
        algorithms.check()?;
        let mut games = BTreeMap::new();
        for size in sizes {
            if let Entry::Vacant(slot) = games.entry(size) {
                slot.insert(Game::new(Rules { size, ..rules })?);
            }
        }
        Ok(Self { games, settings, algorithms, experience, is_traced: false })
    }

    /// The same, without experience.
    pub(crate) fn untrained(&self) -> Self {
        Self { experience: None, ..self.clone() }
    }

    pub(super) const fn budget(&self) -> u32 {
        self.settings.budget
    }

    /// For one of the boards that it was made for.
    pub(super) fn game(&self, size: Size) -> &Game {
        &self.games[&size]
    }

    /// For one of the boards that it was made for.
    pub(super) fn solver(&self, size: Size) -> Solver<'_, Named<dyn Heuristic>> {
        let (game, Algorithms { strategy, heuristic }) = (&self.games[&size], &self.algorithms);
        let experience = self.experience.filter(|known| known.check_rules(game.rules()).is_ok());
        Solver::assemble(game, self.settings, heuristic, strategy.code(), experience)
    }

    /// How many problems to attempt at a time, so that each batch takes a moment at most.
    pub(crate) fn batch_size(&self) -> usize {
        (5_120_000 / self.settings.budget as usize).clamp(2, 512)
    }

    /// Gives the shortest mate of each of `problems`. Its tablebases are computed here, before any
    /// thread could wait for one.
    pub(super) fn yardsticks(
        &self,
        problems: &[Problem],
    ) -> impl Fn(&Problem) -> Option<u32> + use<> {
        let sizes = problems.iter().map(|problem| problem.position.size()).unique();
        let tablebases: Vec<_> =
            sizes.filter_map(|size| Tablebase::shared(self.game(size).rules())).collect();
        move |problem| tablebases.iter().find_map(|exact| exact.mate_in(problem.position))
    }

    /// Attempts `problems` in parallel, or gives `None` once `stop` says so.
    /// They must be on the boards that it was made for.
    pub(crate) fn attempt(&self, problems: &[Problem], stop: Stop) -> Option<Vec<Attempt>> {
        let yardsticks = self.yardsticks(problems);
        let attempt = |problem: &Problem| {
            let size = problem.position.size();
            let solver = self.solver(size);
            let started = Instant::now();
            let solution =
                solver.run(solver.search(problem.position).until(stop).traced(self.is_traced));
            Attempt {
                time: started.elapsed(),
                problem: problem.clone(),
                rules: solver.game().rules(),
                player: Arc::clone(&self.algorithms.strategy.name),
                budget: Some(self.settings.budget),
                solution,
                optimal_moves: yardsticks(problem),
            }
        };
        let attempts = problems.par_iter().map(attempt).collect();
        (!stop()).then_some(attempts)
    }
}
