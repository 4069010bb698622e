//! The list of puzzles, each with the components that a user has added to it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use crate::endgame::{Agent, Endgame, Heuristic, Player, SearchStrategy};
use crate::harness::puzzle::Puzzle;
use crate::harness::run::Profile;
use crate::harness::{Blame, Error, LoadError};
use crate::input::python_file;
use crate::teams::{Teams, Variation};

/// A CSV is taken to be of the first.
pub(crate) const PUZZLES: &[&Profile] = &[Endgame::PROFILE, Teams::PROFILE];

/// The settings that name components.
pub(crate) const COMPONENT_KEYS: [&str; 4] = ["strategy", "heuristic", "operators", "weights"];

/// Adds `FILE.py:NAME` to a lab, given the key that names it, that name, and the folder that the file
/// is found from.
pub(crate) type Importer = dyn Fn(&mut Lab, &str, &str, &Path) -> Result<(), Error> + Send + Sync;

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
    /// Only the program of the Python package has one.
    pub(crate) importer: Option<Arc<Importer>>,
    imported: HashSet<(&'static str, String)>,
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

impl Lab {
    /// Adds the components of the form `FILE.py:NAME` that a setting names. It must be one that the
    /// user has given, and not just a stored one.
    pub(crate) fn import(&mut self, key: &str, value: &str, folder: &Path) -> Result<(), Error> {
        let (key, names): (_, Vec<_>) = match key {
            "strategy" => ("strategy", vec![value]),
            "heuristic" => ("heuristic", vec![value]),
            "operators" => ("operators", value.split(',').collect()),
            "weights" => {
                let pairs = value.split(',').filter_map(|pair| pair.rsplit_once(['=', ':']));
                ("operators", pairs.map(|(name, _)| name).collect())
            }
            _ => return Ok(()),
        };
        for name in names.into_iter().map(str::trim).filter(|name| python_file(name).is_some()) {
            let Some(importer) = self.importer.clone() else {
                let cause = format!(
                    "{name} is in Python, and this program was built without that\n\
                     install the package with `pip install .` in rooklab's folder, and use its `rooklab`"
                );
                return Err(Error::refused(cause, Blame::Inputs));
            };
            if self.imported.insert((key, name.to_owned())) {
                importer(self, key, name, folder)?;
            }
        }
        Ok(())
    }
}
