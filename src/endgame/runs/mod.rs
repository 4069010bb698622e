//! The endgame in the harness: its settings, its attempts and their rows, and training as a job.

mod algorithms;
mod analysis;
mod answer_key;
mod attempt;
mod components;
mod config;
mod epoch;
mod inputs;
mod job;
pub(crate) mod measures;
mod overrides;
mod problem_reader;
mod protocol;
mod rows;
mod stored;
mod study;

pub(crate) use algorithms::{Algorithms, Named};
pub(crate) use analysis::{Analysis, JudgedMove, Judgement};
pub(crate) use answer_key::AnswerKey;
pub(crate) use attempt::{Attempt, Benchmark};
pub(crate) use components::Components;
pub(crate) use config::TrainingConfig;
pub(crate) use inputs::{ProblemSets, board_size, mate_lengths};
pub(crate) use job::TrainingJob;
pub(crate) use overrides::{RulesOverrides, SearchOverrides, TrainingOverrides};
pub(crate) use problem_reader::ProblemReader;
pub(crate) use protocol::{Briefing, Outside};
pub(crate) use rows::{EpochSummary, RESULTS, ResultRow, Set, Tally};

use crate::endgame;
use crate::harness::{Blame, Error, Profile, packaged};

pub(crate) const PROFILE: Profile = Profile {
    name: "endgame",
    tag: 0,
    command: "rooklab train",
    rounds: "epochs",
    default_rounds: 10,
    cost_unit: "positions",
    effort: None,
    logs: &[rows::EPOCHS, RESULTS],
    views: &[],
    other_csvs: &[],
    examples: packaged![
        "experiments" / "quickstart.toml",
        "experiments" / "strategies.toml",
        "experiments" / "policy-or-astar.toml",
        "experiments" / "transfer.toml",
        "experiments" / "perfect-defender.toml",
        "experiments" / "solvers.toml",
        "experiments" / "greedy.py",
        "experiments" / "learner.py",
        "data" / "training.txt",
    ],
    uses_threads: true,
};

impl From<endgame::Error> for Error {
    fn from(error: endgame::Error) -> Self {
        match error {
            endgame::Error::Setting { name, .. } => Self::refused(error, Blame::Setting(name)),
            _ => Self::refused(error, Blame::Inputs),
        }
    }
}
