//! Multi-objective evolution of boards.

mod operator;
mod population;
mod settings;
mod state;
mod variation;
mod walk;

use std::collections::BTreeMap;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use self::operator::Experience;
pub use self::operator::{Operator, OperatorRecord};
use self::population::Population;
pub use self::settings::Settings;
use self::state::State;
use super::front::Front;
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
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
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
        Self::begin(settings, Front::new(), Experience::default())
    }

    /// A new evolution that inherits the front of `earlier`, and its experience of the operators.
    ///
    /// # Errors
    ///
    /// As [`Evolution::new`], and if the inherited boards do not belong to the game of `settings`.
    pub fn descended_from(earlier: &Self, settings: Settings) -> Result<Self, Error> {
        let State { population, experience, .. } = &earlier.state;
        Self::begin(settings, population.front.clone(), experience.bequeathed())
    }

    fn begin(
        settings: Settings,
        front: Front<Board>,
        experience: Experience,
    ) -> Result<Self, Error> {
        settings.check(front.points().iter().map(|(_, board)| board))?;
        let state = State {
            generation: 0,
            random: Random::seed_from_u64(settings.seed),
            population: Population::new(&settings.start, front),
            experience,
            walks: BTreeMap::new(),
            settings,
        };
        Ok(Self { state })
    }

    /// Advances one generation.
    pub fn step(&mut self) -> Generation {
        self.state.advance();
        self.generation()
    }

    /// The statistics of the latest generation.
    #[must_use]
    pub fn generation(&self) -> Generation {
        let (mut evaluations, mut incremental) = (0_u64, 0_u64);
        for (operator, record) in self.operators() {
            evaluations = evaluations.saturating_add(record.evaluations);
            if operator.walks() {
                incremental =
                    incremental.saturating_add(record.evaluations.saturating_sub(record.uses));
            }
        }
        let front = &self.state.population.front;
        Generation {
            number: self.state.generation,
            evaluations,
            incremental,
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
        self.state.population.front.points().iter().map(|(score, board)| (*score, board))
    }

    /// Of the boards found without an attack, the one with the strongest weakest team.
    #[must_use]
    pub fn best_peaceful(&self) -> Option<&Board> {
        self.front().next().filter(|(score, _)| score.attacks == 0).map(|(_, board)| board)
    }

    /// What each operator in use has cost and achieved.
    pub fn operators(&self) -> impl Iterator<Item = (Operator, OperatorRecord)> {
        let record = |&operator| (operator, self.state.experience.record(operator));
        self.settings().operators.iter().map(record)
    }
}

impl<'de> Deserialize<'de> for Evolution {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let state = State::deserialize(deserializer)?;
        state.check().map_err(D::Error::custom)?;
        // No seed gives a generator of all zeros. It would stay so, and hang a walk.
        if state.random.clone().random::<u128>() == 0 {
            return Err(D::Error::custom("the random generator is stuck at zero"));
        }
        Ok(Self { state })
    }
}
