//! The list of puzzles, and the program that is made from it.

use std::path::Path;
use std::process::ExitCode;
use std::sync::LazyLock;

use crate::endgame::agents::AgentKind;
use crate::endgame::runs::TrainingJob;
use crate::endgame::{Agent, Endgame, Experience, Heuristic, SearchStrategy};
use crate::harness::cli::CommandLine;
use crate::harness::run::Saved;
use crate::harness::{LoadError, Puzzle, Puzzles};
use crate::teams::{Teams, Variation};

const ABOUT: &str =
    "Learning experiments on two chess puzzles: the king and rook endgame, and peaceful teams";
const EXAMPLES: &str = "\
Examples:
  rooklab train                            Learn the 13 built-in problems
  rooklab solve --experience runs/endgame  Play them with what was learnt
  rooklab teams evolve --size 8            Evolve a board from nothing";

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
    endgame: Endgame,
    teams: Teams,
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
        self.endgame.components.add_heuristic(Box::leak(Box::new(heuristic)));
        self
    }

    /// Adds a strategy, for `--strategy` and experiment files.
    ///
    /// # Panics
    /// If its name is taken, or is not made of small letters, digits and hyphens.
    #[must_use]
    pub fn strategy(mut self, strategy: impl SearchStrategy + 'static) -> Self {
        self.endgame.components.add_strategy(Box::leak(Box::new(strategy)));
        self
    }

    /// Adds an agent, for `--strategy` and experiment files.
    ///
    /// # Panics
    /// If its name is taken, or is not made of small letters, digits and hyphens.
    #[must_use]
    pub fn agent<A: Agent>(mut self) -> Self {
        self.endgame.components.add_agent(AgentKind::of::<A>());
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

    /// Runs the command that the process was started with.
    #[must_use]
    pub fn main(self) -> ExitCode {
        let program = clap::Command::new("rooklab")
            .version(env!("CARGO_PKG_VERSION"))
            .about(ABOUT)
            .after_help(EXAMPLES);
        CommandLine::new(program, Box::leak(Box::new(self.puzzles()))).main(std::env::args_os())
    }

    fn puzzles(self) -> Vec<Box<dyn Puzzle>> {
        vec![Box::new(self.endgame), Box::new(self.teams)]
    }
}

/// The puzzles without any components of a user's.
pub(crate) fn built_in() -> Puzzles {
    static PUZZLES: LazyLock<Vec<Box<dyn Puzzle>>> = LazyLock::new(|| Lab::new().puzzles());
    &PUZZLES
}

/// Opens the experience of a run of `rooklab train`, given its folder or its `experience.bin`.
/// The run may be in progress.
///
/// # Errors
/// If there is no such run, or it is damaged, of another puzzle, or from a newer version.
pub fn load_experience(run: impl AsRef<Path>) -> Result<Experience, LoadError> {
    let job = Saved::open(run.as_ref(), built_in()).and_then(|saved| saved.job());
    job.map(|job: TrainingJob| job.to_experience()).map_err(LoadError::new)
}

#[cfg(test)]
mod tests;
