//! An evolution: how it begins, advances and reports.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::SeedableRng;

use super::annealing::{self, MultiStart, scale};
use super::context::{Context, Made, OperatorSelection};
use super::nsga2::{self, Population};
use super::scorer::{Count, Scorer};
use super::{
    Algorithm, AnyOperator, IllegalChild, Improvement, Operator, OperatorRecord, Random, Settings,
    Variations,
};
use crate::teams::{Board, Error, Score, Value};

/// A search for the Pareto front of few attacks and a strong weakest team.
///
/// A generation of the default [`Algorithm`] is a fixed amount of work, about the same for every size
/// of board. The same [`Settings`] give the same generations, also when the evolution is stored with
/// serde and loaded in between.
///
/// ```
/// use rooklab::teams::{Board, Evolution, Settings};
///
/// let mut evolution = Evolution::new(Settings::new(Board::empty(5, 5)?))?;
/// for _ in 0..5 {
///     evolution.step();
/// }
/// let board = evolution.best_peaceful().unwrap();
/// assert_eq!((board.attack_count(), board.weakest_value().points()), (0, 10.0));
/// # Ok::<(), rooklab::teams::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Evolution {
    pub(crate) context: Context,
    pub(crate) state: OptimiserState,
    pub(crate) generation: u64,
    /// The revision that each operator had when the evolution began.
    pub(crate) revisions: BTreeMap<Operator, u32>,
    /// The same for NSGA-II, if that is its algorithm.
    pub(crate) nsga2_revision: Option<u32>,
}

/// What its optimiser remembers between generations.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum OptimiserState {
    Annealing(MultiStart),
    Nsga2(Population),
    /// The solver's process has its own, and brings its boards to [`Evolution::score`].
    Outside,
}

/// Where an [`Evolution`] stands.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Generation {
    /// The generations done; 0 is the start.
    pub number: u64,
    /// The boards that the operators have scored so far.
    pub evaluations: u64,
    /// Those of the evaluations that worked from the change to a board already scored.
    pub incremental: u64,
    /// The number of points on the front.
    pub front_size: usize,
    /// The area that the front dominates, in attacks × points. See [`Settings::reference_attacks`].
    pub hypervolume: f64,
    /// The weakest team of the best board without an attack, if there is one yet.
    pub weakest_at_zero: Option<Value>,
}

impl Evolution {
    /// An evolution whose front holds just the starting board.
    ///
    /// # Errors
    ///
    /// If the settings allow no piece or no operator, if the start holds a kind of piece that they
    /// exclude, if it is empty and no operator places pieces, or if the operators, weights or
    /// population do not suit the algorithm.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Self::merged(&[], settings)
    }

    /// A new evolution that inherits the front of `earlier`, and its operators' credits.
    ///
    /// # Errors
    ///
    /// As [`Evolution::new`], and if the inherited boards do not belong to the game of `settings`.
    pub fn descended_from(earlier: &Self, settings: Settings) -> Result<Self, Error> {
        settings.check(earlier.context.scorer.boards())?;
        Self::merged(&[earlier], settings)
    }

    /// As [`Evolution::descended_from`], but the board may be of another size. Boards from all along
    /// the front of `earlier` are then scaled, and annealing starts from them.
    ///
    /// # Errors
    ///
    /// As [`Evolution::new`], and if the inherited boards have other teams or pieces than `settings`.
    pub fn scaled_from(earlier: &Self, settings: Settings) -> Result<Self, Error> {
        Self::merged(&[earlier], settings)
    }

    /// As [`Evolution::scaled_from`], with the fronts of all `sources` and the credits of the first.
    pub(crate) fn merged(sources: &[&Self], settings: Settings) -> Result<Self, Error> {
        let (mut given, mut scaled) = (Vec::new(), Vec::new());
        for Self { context: source, .. } in sources {
            let (old, new) = (&source.settings.start, &settings.start);
            if old.size() == new.size() || old.teams() != new.teams() {
                given.extend(source.scorer.boards().cloned());
            } else {
                scaled.extend(scale(source.scorer.front(), new));
            }
        }
        given.extend(scaled.iter().map(|(_, board)| board.clone()));
        settings.check(given.iter())?;
        given.push(settings.start.clone());

        let state = match settings.algorithm {
            Algorithm::Anneal => {
                OptimiserState::Annealing(MultiStart { scaled, ..Default::default() })
            }
            Algorithm::Nsga2 => OptimiserState::Nsga2(Population::new(
                given.iter().filter(|it| !it.is_empty()).cloned(),
            )),
        };
        let credits = |first: &&Self| first.context.selection.credits();
        let revision = |&operator: &Operator| (operator, operator.revision());
        Ok(Self {
            state,
            generation: 0,
            revisions: settings.operators.iter().map(revision).collect(),
            nsga2_revision: (settings.algorithm == Algorithm::Nsga2).then_some(nsga2::REVISION),
            context: Context {
                random: Random::seed_from_u64(settings.seed),
                scorer: Scorer::new(given, Count::default()),
                selection: sources.first().map_or_else(OperatorSelection::default, credits),
                settings,
            },
        })
    }

    /// Checks that a loaded evolution can go on.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let Context { settings, scorer, .. } = &self.context;
        match &self.state {
            OptimiserState::Annealing(own) => settings.check(scorer.boards().chain(own.boards())),
            OptimiserState::Nsga2(own) => settings.check(scorer.boards().chain(&own.boards)),
            OptimiserState::Outside => settings.check(scorer.boards()),
        }
    }

    /// Advances one generation.
    pub fn step(&mut self) -> Generation {
        self.advance();
        self.generation()
    }

    /// Advances one generation, and lists its additions to the front in their order.
    pub fn advance(&mut self) -> Vec<Improvement> {
        // Only a user's variation can fail, and there is none.
        let _ = self.advance_with(u64::MAX, &Variations::default(), &|| false);
        self.take_improvements()
    }

    /// Advances one generation, as far as `limit` evaluations in all allow.
    pub(crate) fn advance_with(
        &mut self,
        limit: u64,
        variations: &Variations,
        stop: &dyn Fn() -> bool,
    ) -> Result<Made, IllegalChild> {
        let (context, earlier) = (&mut self.context, self.generation);
        let made = match &mut self.state {
            // Its generations are short on every board, and need no `stop`.
            OptimiserState::Annealing(own) => own.advance(earlier, limit, context, variations)?,
            OptimiserState::Nsga2(own) => own.advance(limit, context, variations, stop)?,
            OptimiserState::Outside => Made::Whole,
        };
        self.generation = earlier.saturating_add((made != Made::Nothing).into());
        Ok(made)
    }

    /// Whether a `limit` on the evaluations is near enough to cut the next generation short.
    pub(crate) const fn is_near(&self, limit: u64) -> bool {
        let most = match self.context.settings.algorithm {
            Algorithm::Anneal => annealing::MOST_EVALUATIONS,
            Algorithm::Nsga2 => self.context.settings.population as u64,
        };
        self.context.scorer.left_until(limit) < most
    }

    /// It has no operators from now on.
    pub(crate) fn leave_to_solver(&mut self) {
        self.state = OptimiserState::Outside;
    }

    /// Scores and counts an outside solver's board, which must belong to the game.
    pub(crate) fn score(&mut self, board: &Board) -> Score {
        self.context.scorer.score(board, "solver")
    }

    /// The additions to the front since they were last taken.
    pub(crate) fn take_improvements(&mut self) -> Vec<Improvement> {
        self.context.scorer.take_improvements()
    }

    /// The statistics of the latest generation.
    #[must_use]
    pub fn generation(&self) -> Generation {
        let (front, count) = (self.context.scorer.front(), self.context.scorer.count());
        Generation {
            number: self.generation,
            evaluations: count.total(),
            incremental: count.incremental,
            front_size: front.points().len(),
            hypervolume: front.hypervolume(self.settings().reference_attacks()),
            weakest_at_zero: self.best_peaceful().map(Board::weakest_value),
        }
    }

    /// The name and revision of each algorithm and operator that makes its generations.
    pub fn revisions(&self) -> impl Iterator<Item = (&'static str, u32)> {
        let (settings, nsga2) =
            (self.settings(), self.nsga2_revision.map(|_| ("nsga2", nsga2::REVISION)));
        settings.operators.iter().map(|&it| (it.name(), it.revision())).chain(nsga2)
    }

    /// What to tell its user, if it was stored before its algorithm or an operator was revised.
    ///
    /// Such an evolution keeps all that it has found, and goes on with them as they are now.
    #[must_use]
    pub fn revision_note(&self) -> Option<String> {
        let first = self.revisions.values().chain(&self.nsga2_revision);
        let revised = self.revisions().zip(first).filter(|((_, now), first)| now != *first);
        let changes = revised
            .map(|((name, now), first)| format!("{name} from revision {first} to {now}"))
            .join(", ");
        (!changes.is_empty()).then(|| {
            format!("this evolution goes on with other algorithms than it began with: {changes}")
        })
    }

    /// The settings that it began with.
    #[must_use]
    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    /// The best boards found, one for each score that no other dominates, by number of attacks.
    #[must_use]
    pub fn front(&self) -> impl ExactSizeIterator<Item = (Score, &Board)> {
        self.context.scorer.front().points().iter().map(|(score, board)| (*score, board))
    }

    /// Of the boards found without an attack, the one with the strongest weakest team.
    #[must_use]
    pub fn best_peaceful(&self) -> Option<&Board> {
        self.front().next().filter(|(score, _)| score.attacks == 0).map(|(_, board)| board)
    }

    /// What each operator in use has cost and achieved.
    pub fn operators(&self) -> impl Iterator<Item = (Operator, OperatorRecord)> {
        self.records().filter_map(|(operator, record)| Some((operator.built_in()?, record)))
    }

    /// As [`Evolution::operators`], with the user's own.
    pub(crate) fn records(&self) -> impl Iterator<Item = (AnyOperator, OperatorRecord)> {
        let has_operators = !matches!(self.state, OptimiserState::Outside);
        let operators = self.settings().all_operators().filter(move |_| has_operators);
        operators.map(|operator| (operator, self.context.selection.record(operator)))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_generation_of_nsga2_that_is_stopped_at_any_point_leaves_no_trace() {
        let settings = Settings::new(Board::empty(4, 2).unwrap()).with_algorithm(Algorithm::Nsga2);
        let mut whole = Evolution::new(Settings { population: 5, ..settings }).unwrap();
        whole.step();
        let (stored, before) = (serde_json::to_string(&whole).unwrap(), whole.clone());
        whole.step();
        // It may stop before each board that it scores anew, each child, and each child's score.
        for allowed in 0..15 {
            let (mut evolution, asked) = (serde_json::from_str(&stored).unwrap(), Cell::new(0));
            let stop = || asked.replace(asked.get() + 1) >= allowed;
            assert_eq!(
                Evolution::advance_with(&mut evolution, u64::MAX, &Variations::default(), &stop),
                Ok(Made::Nothing)
            );
            assert_eq!(evolution, before);
            evolution.step();
            assert_eq!(evolution, whole);
        }
    }
}
