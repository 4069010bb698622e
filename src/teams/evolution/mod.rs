//! Multi-objective evolution of boards.

mod annealing;
pub(crate) mod gateway;
mod niches;
mod operators;
mod selection;
mod settings;
mod state;
mod stored;

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus as Random;

pub use self::gateway::Improvement;
use self::gateway::{Count, Gateway};
use self::niches::Niches;
pub use self::operators::Operator;
pub use self::selection::OperatorRecord;
use self::selection::OperatorSelection;
pub use self::settings::Settings;
use self::state::State;
use super::{Board, Error, Score, Value};

/// A search for the Pareto front of few attacks and a strong weakest team.
///
/// A generation is a fixed amount of work, about the same for every size of board. The same
/// [`Settings`] give the same generations, also when the evolution is stored with serde and loaded
/// in between.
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
    state: State,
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
    /// exclude, or if it is empty and no operator places pieces.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Self::begin(settings, Vec::new(), OperatorSelection::default())
    }

    /// A new evolution that inherits the front of `earlier`, and its operators' credits.
    ///
    /// # Errors
    ///
    /// As [`Evolution::new`], and if the inherited boards do not belong to the game of `settings`.
    pub fn descended_from(earlier: &Self, settings: Settings) -> Result<Self, Error> {
        let State { gateway, selection, .. } = &earlier.state;
        Self::begin(settings, gateway.boards().cloned().collect(), selection.bequeathed())
    }

    fn begin(
        settings: Settings,
        inherited: Vec<Board>,
        selection: OperatorSelection,
    ) -> Result<Self, Error> {
        settings.check(inherited.iter())?;
        let state = State {
            generation: 0,
            random: Random::seed_from_u64(settings.seed),
            gateway: Gateway::new(
                inherited.into_iter().chain([settings.start.clone()]),
                Count::default(),
            ),
            niches: Niches::default(),
            selection,
            annealings: BTreeMap::new(),
            settings,
        };
        Ok(Self { state })
    }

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
        self.settings().operators.iter().map(record)
    }
}
