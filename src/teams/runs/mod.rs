//! Teams in the harness: board files, evolution as a job, and its rows.

mod boards;
mod job;
pub(crate) mod measures;
mod overrides;
mod protocol;
mod recipe;
mod rows;
mod study;

pub(crate) use boards::{read_board, read_boards};
pub(crate) use job::EvolutionJob;
pub(crate) use overrides::{EvolutionOverrides, board_size, team_count};
pub(crate) use recipe::EvolutionRecipe;
pub(crate) use rows::{GENERATIONS, IMPROVEMENTS, front_csv, score_csv, tree_csv};

use crate::harness::{Blame, Error, Profile};
use crate::teams;

pub(crate) const PROFILE: Profile = Profile {
    name: "teams",
    tag: 1,
    command: "rooklab teams evolve",
    rounds: "generations",
    default_rounds: 500,
    effort: Some("evaluations"),
    logs: &[GENERATIONS, IMPROVEMENTS],
    views: &job::VIEWS,
};

impl From<teams::Error> for Error {
    fn from(error: teams::Error) -> Self {
        match error {
            teams::Error::NothingPlaces | teams::Error::NothingAllowed => {
                Self::refused(error, Blame::Settings)
            }
            teams::Error::NotForAlgorithm { .. } => Self::refused(
                format!("{error}; leave it out of the operators"),
                Blame::Setting("operators"),
            ),
            teams::Error::Weight(_) => Self::refused(error, Blame::Setting("weights")),
            _ => Self::refused(error, Blame::Inputs),
        }
    }
}
