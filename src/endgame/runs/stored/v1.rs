//! A training in format version 1. Users have stored these, so they never change.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::v2;
use crate::endgame::{self, Experience, TrainingSettings};

#[derive(Deserialize)]
pub(super) struct Training {
    settings: Settings,
    train: Vec<Problem<'static>>,
    test: Vec<Problem<'static>>,
    cursor: Cursor,
    curve: Vec<EpochRow>,
    current: EpochRow,
    experience: Experience,
}

#[derive(Deserialize)]
struct Settings {
    strategy: Strategy,
    budget: u32,
    weight: f64,
    beam_width: u32,
    learner: Learner,
    seed: u64,
    table_limit: u32,
}

#[derive(Deserialize)]
enum Strategy {
    BreadthFirst,
    Greedy,
    AStar,
    Beam,
}

#[derive(Deserialize)]
enum Learner {
    Table,
    Model,
    Both,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Problem<'a> {
    pub name: Cow<'a, str>,
    pub key: u32,
}

/// The epochs completed, and the problems learnt from in the next.
pub(super) type Cursor = (u32, u32);

#[derive(Serialize, Deserialize)]
pub(super) struct EpochRow {
    pub epoch: u32,
    pub set: Set,
    pub problems: u32,
    pub solved: u32,
    pub measured: u32,
    pub optimal: u32,
    pub moves: u64,
    pub generated: u64,
    pub learning_generated: u64,
    pub table_size: u64,
    pub time_us: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Set {
    Train,
    Test,
}

impl Training {
    /// Version 2 keeps the settings apart, in the run's record.
    pub(super) fn migrate(self) -> (TrainingSettings, v2::Training<'static>) {
        let Self { settings, train, test, cursor, curve, current, experience } = self;
        let experience = Cow::Owned(experience);
        let (practice, logged) = (None, Vec::new());
        let state = v2::Training {
            train,
            test,
            cursor,
            curve,
            current,
            experience,
            practice,
            logged,
            solver: None,
        };
        (settings.into(), state)
    }
}

impl From<Settings> for TrainingSettings {
    fn from(settings: Settings) -> Self {
        let Settings { strategy, budget, weight, beam_width, learner, seed, table_limit } =
            settings;
        let strategy = match strategy {
            Strategy::BreadthFirst => endgame::Strategy::BreadthFirst,
            Strategy::Greedy => endgame::Strategy::Greedy,
            Strategy::AStar => endgame::Strategy::AStar,
            Strategy::Beam => endgame::Strategy::Beam,
        };
        let learner = match learner {
            Learner::Table => endgame::Learner::Table,
            Learner::Model => endgame::Learner::Model,
            Learner::Both => endgame::Learner::Both,
        };
        let mut live = Self::default();
        (live.search.strategy, live.search.learner) = (strategy, learner);
        (live.search.budget, live.search.weight, live.search.beam_width) =
            (budget, weight, beam_width);
        (live.seed, live.table_limit) = (seed, table_limit);
        live
    }
}
