//! Multi-objective evolution of boards.

pub(crate) mod annealing;
pub(crate) mod gateway;
pub(crate) mod multi_start;
pub(crate) mod niches;
pub(crate) mod nsga2;
mod operators;
mod outside;
pub(crate) mod selection;
mod settings;
mod start;
mod state;
pub(crate) mod transfer;
mod tree;
mod weights;

use itertools::Itertools;
pub(crate) use rand::rngs::Xoshiro256PlusPlus as Random;

pub use self::gateway::Improvement;
pub use self::operators::Operator;
pub use self::selection::OperatorRecord;
pub use self::settings::{Algorithm, Settings};
pub(crate) use self::state::State;
pub use self::tree::{Level, NodeCount, Reached, Tree};
pub use self::weights::Weights;
use super::{Board, Score, Value};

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
    pub(crate) state: State,
    /// False while an outside solver makes its boards.
    pub(crate) has_operators: bool,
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
    /// Advances one generation.
    pub fn step(&mut self) -> Generation {
        self.advance();
        self.generation()
    }

    /// Advances one generation, and lists its additions to the front in their order.
    pub fn advance(&mut self) -> Vec<Improvement> {
        self.state.advance();
        self.state.gateway.take_improvements()
    }

    /// The statistics of the latest generation.
    #[must_use]
    pub fn generation(&self) -> Generation {
        let (front, count) = (self.state.gateway.front(), self.state.gateway.count());
        Generation {
            number: self.state.generation,
            evaluations: count.total(),
            incremental: count.incremental,
            front_size: front.points().len(),
            hypervolume: front.hypervolume(self.settings().reference_attacks()),
            weakest_at_zero: self.best_peaceful().map(Board::weakest_value),
        }
    }

    /// The name and revision of each algorithm and operator that makes its generations.
    pub fn revisions(&self) -> impl Iterator<Item = (&'static str, u32)> {
        let Settings { algorithm, operators, .. } = self.settings();
        let nsga2 = (*algorithm == Algorithm::Nsga2).then_some(("nsga2", nsga2::REVISION));
        operators.iter().map(|operator| (operator.name(), operator.revision())).chain(nsga2)
    }

    /// What to tell its user, if it was stored before an operator of its own was revised.
    ///
    /// Such an evolution keeps all that it has found, and goes on with the operators as they are now.
    #[must_use]
    pub fn revision_note(&self) -> Option<String> {
        let revised =
            self.state.revisions.iter().filter(|&(operator, &old)| operator.revision() != old);
        let changes = revised
            .map(|(operator, old)| {
                format!("{operator} from revision {old} to {}", operator.revision())
            })
            .join(", ");
        (!changes.is_empty()).then(|| {
            format!("this evolution goes on with other operators than it began with: {changes}")
        })
    }

    /// The settings that it began with.
    #[must_use]
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The best boards found, one for each score that no other dominates, by number of attacks.
    #[must_use]
    pub fn front(&self) -> impl ExactSizeIterator<Item = (Score, &Board)> {
        self.state.gateway.front().points().iter().map(|(score, board)| (*score, board))
    }

    /// Of the boards found without an attack, the one with the strongest weakest team.
    #[must_use]
    pub fn best_peaceful(&self) -> Option<&Board> {
        self.front().next().filter(|(score, _)| score.attacks == 0).map(|(_, board)| board)
    }

    /// What each operator in use has cost and achieved.
    pub fn operators(&self) -> impl Iterator<Item = (Operator, OperatorRecord)> {
        let record = |&operator| (operator, self.state.selection.record(operator));
        self.settings().operators.iter().filter(|_| self.has_operators).map(record)
    }
}
