//! The endgame in the harness: its settings, its attempts and their rows, and training as a job.

mod analysis;
mod answer_key;
mod components;
mod config;
mod contestant;
mod history;
mod inputs;
mod job;
pub(crate) mod measures;
mod overrides;
mod problem_reader;
mod rows;
mod stored;
mod study;

pub(crate) use analysis::{Analysis, JudgedMove, Judgement};
pub(crate) use answer_key::AnswerKey;
pub(crate) use components::Components;
pub(crate) use config::TrainingConfig;
pub(crate) use contestant::{Attempt, Contestant};
pub(crate) use inputs::{ProblemSpec, ProblemSpecs, TrainingFiles, board_size, mate_lengths};
pub(crate) use job::{TrainingJob, tablebase_status};
pub(crate) use overrides::{
    AgentConfig, RulesOverrides, SearchOverrides, TrainingOverrides, concerns_solvers,
};
pub(crate) use problem_reader::ProblemReader;
pub(crate) use rows::{EpochSummary, PROFILE, RESULTS, ResultRow, Set, Tally};

use crate::endgame;
use crate::harness::{Blame, Error};

impl From<endgame::Error> for Error {
    fn from(error: endgame::Error) -> Self {
        match error {
            endgame::Error::Setting { name, .. } => Self::refused(error, Blame::Setting(name)),
            endgame::Error::Parameter(_) => Self::refused(error, Blame::Settings),
            endgame::Error::Agent(cause) => Self::Solver(cause),
            _ => Self::refused(error, Blame::Inputs),
        }
    }
}
