//! What the harness is told of teams: its names, its files and the remedies for its errors.

use super::rows::{GENERATIONS, IMPROVEMENTS};
use crate::harness::run::Profile;
use crate::harness::{Blame, Error};
use crate::teams;
use crate::teams::optimisers::SearchError;

pub(crate) const PROFILE: Profile = Profile {
    name: "teams",
    command: "rooklab teams evolve",
    rounds: "generations",
    default_rounds: 500,
    cost_unit: "evaluations",
    effort: Some("evaluations"),
    cost_column: "evaluations",
    logs: &[GENERATIONS, IMPROVEMENTS],
    other_csvs: &["attacks,weakest", "operator,uses"],
};

const OTHER_BOARD: &str = "; start from another board, or from an empty one with --size";

/// Adds the remedy in terms of flags, of which the board's own errors know nothing.
impl From<teams::Error> for Error {
    fn from(error: teams::Error) -> Self {
        let remedy =
            if matches!(error, teams::Error::TeamNotPlaying { .. }) { OTHER_BOARD } else { "" };
        Self::refused(format!("{error}{remedy}"), Blame::Inputs)
    }
}

impl From<SearchError> for Error {
    fn from(error: SearchError) -> Self {
        let (remedy, blame) = match error {
            SearchError::NothingPlaces => ("", Blame::Settings),
            SearchError::NothingAllowed => {
                ("; allow a piece, and give an operator a weight above 0", Blame::Settings)
            }
            SearchError::NotForAlgorithm(..) | SearchError::Name(_) => {
                ("; leave it out of the operators", Blame::Setting("operators"))
            }
            SearchError::Weight(_) => ("", Blame::Setting("weights")),
            SearchError::Population(_) => ("", Blame::Setting("population")),
            SearchError::KindNotAllowed(_) => (OTHER_BOARD, Blame::Inputs),
            SearchError::OtherGame { .. } => ("", Blame::Inputs),
        };
        Self::refused(format!("{error}{remedy}"), blame)
    }
}
