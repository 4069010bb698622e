//! An evolution: how it begins, advances and reports.

use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::Random;
use super::annealing::{self, MultiStart, scale};
use super::context::{Context, Made, OperatorRecord};
use super::nsga2::Population;
use super::operators::{OperatorError, Variations};
use super::scorer::{Count, Improvement, Scorer};
use super::search::{Algorithm, Search, SearchError};
use crate::teams::{Board, Score, Value};

/// How far a [`Search`] has come. Every method must be given the search that it began with.
///
/// The same search gives the same generations, also when the evolution is stored in between. One
/// that has been loaded must pass [`Evolution::check`] before anything else.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Evolution {
    /// The generations done.
    pub generation: u64,
    context: Context,
    optimiser: Optimiser,
}

/// What proposes the boards, with all that it remembers between generations.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Optimiser {
    Annealing(MultiStart),
    Nsga2(Population),
    /// A solver's process has its own memory, and brings its boards to [`Evolution::score`].
    Outside,
}

/// Where an [`Evolution`] stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Generation {
    /// The generations done; 0 is the start.
    pub number: u64,
    /// The boards that have been scored so far.
    pub evaluations: u64,
    /// Those of the evaluations that worked from the change to a board already scored.
    pub incremental: u64,
    /// The number of points on the front.
    pub front_size: usize,
    /// The area that the front dominates, in attacks × points, up to [`Search::reference_attacks`].
    pub hypervolume: f64,
    /// The weakest team of the best board without an attack, if there is one yet.
    pub weakest_at_zero: Option<Value>,
}

impl Evolution {
    /// An evolution that has the start board, the fronts of all `sources`, and the operators' credits
    /// of the first. A front of another size is scaled, and annealing starts from those boards.
    pub(crate) fn new(
        search: &Search,
        sources: &[&Self],
        variations: &Variations,
    ) -> Result<Self, SearchError> {
        search.check()?;
        let start = &search.start;
        let (mut given, mut scaled) = (Vec::new(), Vec::new());
        for source in sources {
            let scorer = &source.context.scorer;
            if scorer.boards().all(|old| old.size() != start.size() && old.teams() == start.teams())
            {
                scaled.extend(scale(scorer.front(), start));
            } else {
                given.extend(scorer.boards().cloned());
            }
        }
        given.extend(scaled.iter().map(|(_, board)| board.clone()));
        given.push(start.clone());
        given.iter().try_for_each(|board| search.check_board(board))?;
        let needs_pieces = search.active_operators().all(|name| variations.needs_pieces(name));
        if needs_pieces && given.iter().all(Board::is_empty) {
            return Err(SearchError::NothingPlaces);
        }

        let optimiser = match search.algorithm {
            Algorithm::Anneal => Optimiser::Annealing(MultiStart::new(scaled)),
            Algorithm::Nsga2 => {
                Optimiser::Nsga2(Population::new(given.iter().filter(|it| !it.is_empty()).cloned()))
            }
        };
        let context = Context {
            random: Random::seed_from_u64(search.seed),
            scorer: Scorer::new(given, Count::default()),
            selection: sources.first().map(|it| it.context.selection.credits()).unwrap_or_default(),
        };
        Ok(Self { generation: 0, context, optimiser })
    }

    /// Checks that a loaded evolution can go on as `search`, which must have passed its own check.
    pub(crate) fn check(&self, search: &Search) -> Result<(), String> {
        // No seed gives a generator of all zeros. It would stay so, and hang an annealing.
        if self.context.random.clone().random::<u128>() == 0 {
            return Err("the random generator is stuck at zero".into());
        }
        let mut boards: Vec<_> = self.context.scorer.boards().collect();
        match (&self.optimiser, search.algorithm) {
            (Optimiser::Annealing(own), Algorithm::Anneal) => {
                own.check()?;
                boards.extend(own.boards());
            }
            (Optimiser::Nsga2(own), Algorithm::Nsga2) => boards.extend(&own.boards),
            (Optimiser::Outside, _) => {}
            (_, algorithm) => return Err(format!("its state is not that of {algorithm}")),
        }
        let checked = boards.into_iter().try_for_each(|board| search.check_board(board));
        checked.map_err(|error| error.to_string())
    }

    /// Advances one generation, as far as `limit` evaluations in all allow.
    pub(crate) fn advance(
        &mut self,
        search: &Search,
        variations: &Variations,
        limit: u64,
        stop: &dyn Fn() -> bool,
    ) -> Result<Made, OperatorError> {
        let (context, earlier) = (&mut self.context, self.generation);
        let made = match &mut self.optimiser {
            // Its generations are short on every board, and need no `stop`.
            Optimiser::Annealing(own) => {
                own.advance(search, variations, context, limit, earlier)?
            }
            Optimiser::Nsga2(own) => own.advance(search, variations, context, limit, stop)?,
            Optimiser::Outside => Made::Whole,
        };
        self.generation = earlier.saturating_add((made != Made::Nothing).into());
        Ok(made)
    }

    /// Whether a `limit` on the evaluations is near enough to cut the next generation short.
    pub(crate) const fn is_near(&self, search: &Search, limit: u64) -> bool {
        let most = match search.algorithm {
            Algorithm::Anneal => annealing::MOST_EVALUATIONS,
            Algorithm::Nsga2 => search.population as u64,
        };
        self.context.scorer.left_until(limit) < most
    }

    /// It has no operators from now on.
    pub(crate) fn leave_to_solver(&mut self) {
        self.optimiser = Optimiser::Outside;
    }

    pub(crate) const fn is_left_to_solver(&self) -> bool {
        matches!(self.optimiser, Optimiser::Outside)
    }

    /// Scores and counts an outside solver's board, which must belong to the game.
    pub(crate) fn score(&mut self, board: &Board) -> Score {
        self.context.scorer.score(board, "solver")
    }

    /// The additions to the front since they were last taken. They are not stored.
    pub(crate) fn take_improvements(&mut self) -> Vec<Improvement> {
        self.context.scorer.take_improvements()
    }

    /// The boards that have been scored so far.
    pub(crate) const fn evaluations(&self) -> u64 {
        self.context.scorer.count().total()
    }

    /// The statistics of the latest generation.
    pub(crate) fn latest(&self, search: &Search) -> Generation {
        let (front, count) = (self.context.scorer.front(), self.context.scorer.count());
        Generation {
            number: self.generation,
            evaluations: count.total(),
            incremental: count.incremental,
            front_size: front.points().len(),
            hypervolume: front.hypervolume(search.reference_attacks()),
            weakest_at_zero: self.best_peaceful().map(Board::weakest_value),
        }
    }

    /// The best boards found, one for each score that no other dominates, by number of attacks.
    pub(crate) fn front(&self) -> impl ExactSizeIterator<Item = (Score, &Board)> {
        self.context.scorer.front().points().iter().map(|(score, board)| (*score, board))
    }

    /// Of the boards found without an attack, the one with the strongest weakest team.
    pub(crate) fn best_peaceful(&self) -> Option<&Board> {
        self.front().next().filter(|(score, _)| score.attacks == 0).map(|(_, board)| board)
    }

    /// What each operator in use has cost and achieved. An outside solver has none.
    pub(crate) fn records(&self, search: &Search) -> Vec<(String, OperatorRecord)> {
        if self.is_left_to_solver() {
            return Vec::new();
        }
        let record = |name: &str| (name.to_owned(), self.context.selection.record(name));
        search.operators_in_order().into_iter().map(record).collect()
    }
}
