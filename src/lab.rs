//! The list of puzzles, each with the components that a user has added to it.

use std::path::Path;

use crate::endgame::{Agent, Endgame, Heuristic, Player, SearchStrategy};
use crate::harness::LoadError;
use crate::harness::puzzle::Puzzle;
use crate::harness::run::Profile;
use crate::teams::{Teams, Variation};

/// A CSV is taken to be of the first.
pub(crate) const PUZZLES: &[&Profile] = &[Endgame::PROFILE, Teams::PROFILE];

/// Evaluates `$body` with `$puzzle` as the puzzle of `$lab` that has `$profile`.
macro_rules! with_puzzle {
    ($lab:expr, $profile:expr, |$puzzle:ident| $body:expr) => {
        match $profile.name {
            "teams" => {
                let $puzzle = &$lab.teams;
                $body
            }
            _ => {
                let $puzzle = &$lab.endgame;
                $body
            }
        }
    };
}
pub(crate) use with_puzzle;

/// The whole `rooklab` command line, for a program of your own.
///
/// Its heuristics and strategies are trained, resumed, studied and compared like the built-in
/// ones. `examples/lab.rs` has one of each.
///
/// ```no_run
/// use rooklab::endgame::{Heuristic, Position};
///
/// struct KingsApart;
///
/// impl Heuristic for KingsApart {
///     fn name(&self) -> &str {
///         "kings-apart"
///     }
///
///     fn estimate(&self, position: Position) -> f32 {
///         position.white_king().distance(position.black_king()).into()
///     }
/// }
///
/// fn main() -> std::process::ExitCode {
///     rooklab::Lab::new().heuristic(KingsApart).main()
/// }
/// ```
#[derive(Default)]
pub struct Lab {
    pub(crate) endgame: Endgame,
    pub(crate) teams: Teams,
}

impl Lab {
    /// A lab with the built-in algorithms.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a heuristic, for `--heuristic` and experiment files.
    ///
    /// # Panics
    /// If its name is taken, or is not made of small letters, digits and hyphens.
    #[must_use]
    pub fn heuristic(mut self, heuristic: impl Heuristic + 'static) -> Self {
        self.endgame.registry.add_heuristic(Box::leak(Box::new(heuristic)));
        self
    }

    /// Adds a strategy, for `--strategy` and experiment files.
    ///
    /// # Panics
    /// If its name is taken, or is not made of small letters, digits and hyphens.
    #[must_use]
    pub fn strategy(mut self, strategy: impl SearchStrategy + 'static) -> Self {
        self.endgame.registry.add_strategy(Box::leak(Box::new(strategy)));
        self
    }

    /// Adds an agent, for `--strategy` and experiment files.
    ///
    /// # Panics
    /// If its name is taken, or is not made of small letters, digits and hyphens.
    #[must_use]
    pub fn agent<A: Agent>(mut self) -> Self {
        self.endgame.registry.add_agent::<A>();
        self
    }

    /// Adds an operator of teams, for `--operators`, `--weights` and experiment files.
    ///
    /// # Panics
    /// If its name is taken, or is not made of small letters, digits and hyphens.
    #[must_use]
    pub fn operator(mut self, variation: impl Variation + 'static) -> Self {
        self.teams.add_operator(Box::leak(Box::new(variation)));
        self
    }

    /// Opens a run of `rooklab train`, given its folder or its `experience.bin`, to solve with what it
    /// has learnt. The run may be in progress.
    ///
    /// ```no_run
    /// let player = rooklab::Lab::new().open("runs/endgame")?;
    /// let solution = player.solve(rooklab::endgame::Problem::benchmark()[0].position)?;
    /// println!("mate in {:?}, for {} positions", solution.moves(), solution.generated);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such run, or it is damaged, of another puzzle, or from a newer version. Also if
    /// this lab lacks one of its components, or it was made by an outside solver.
    pub fn open(&self, run: impl AsRef<Path>) -> Result<Player, LoadError> {
        self.endgame.open(run.as_ref()).map_err(LoadError::new)
    }
}
