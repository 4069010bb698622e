//! What the harness is told of teams: its names, its files and the remedies for its errors.

use super::rows::{GENERATIONS, IMPROVEMENTS, VIEWS};
use crate::harness::{Blame, Error, Profile, packaged};
use crate::teams;

pub(crate) const PROFILE: Profile = Profile {
    name: "teams",
    tag: 1,
    command: "rooklab teams evolve",
    rounds: "generations",
    default_rounds: 500,
    cost_unit: "evaluations",
    effort: Some("evaluations"),
    cost_column: "evaluations",
    logs: &[GENERATIONS, IMPROVEMENTS],
    views: &VIEWS,
    other_csvs: &["attacks,weakest", "operator,uses"],
    examples: packaged![
        "experiments" / "teams-operators.toml",
        "experiments" / "teams-solvers.toml",
        "experiments" / "pymoo_nsga2.py",
        "data" / "example-board.txt"
    ],
    uses_threads: false,
};

/// Adds the remedy in terms of flags, of which the library's own errors know nothing.
impl From<teams::Error> for Error {
    fn from(error: teams::Error) -> Self {
        let (remedy, blame) = match error {
            teams::Error::NothingPlaces => ("", Blame::Settings),
            teams::Error::NothingAllowed => {
                ("; allow a piece, and give an operator a weight above 0", Blame::Settings)
            }
            teams::Error::NotForAlgorithm { .. } => {
                ("; leave it out of the operators", Blame::Setting("operators"))
            }
            teams::Error::Weight(_) => ("", Blame::Setting("weights")),
            teams::Error::TeamNotPlaying { .. } | teams::Error::KindNotAllowed(_) => {
                ("; start from another board, or from an empty one with --size", Blame::Inputs)
            }
            _ => ("", Blame::Inputs),
        };
        Self::refused(format!("{error}{remedy}"), blame)
    }
}
