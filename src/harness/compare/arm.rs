//! The things that are compared: a run, a CSV, or several seeds of either. Users see them as rows.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::selection::Set;
use super::statistics::Sample;
use crate::harness::Profile;
use crate::harness::run::{Revision, Total};
use crate::harness::solver::Solver;

pub(crate) struct Arm {
    /// Distinct within an analysis.
    pub label: String,
    pub puzzle: &'static Profile,
    /// The round that counts, unless a CSV does not say.
    pub round: Option<u32>,
    pub set: Option<Set>,
    /// In order. A CSV has none, unless it has a column for them.
    pub seeds: Vec<u64>,
    /// In the order of their seeds. A CSV has none.
    pub runs: Vec<Run>,
    /// What the mean run has spent up to its round.
    pub cost: Option<f64>,
    /// The settings of its runs, by their flags.
    pub settings: toml::Table,
}

pub(crate) struct Run {
    pub folder: PathBuf,
    /// The copies of its input files, each with the flag that takes it, if any.
    pub inputs: Vec<(Option<&'static str>, PathBuf)>,
    pub seed: u64,
    /// What makes it again, as far as it counts.
    pub total: Total,
    /// The run that it started from.
    pub source: Option<String>,
    pub revisions: BTreeSet<Revision>,
}

impl Arm {
    /// One without results yet.
    pub(super) fn new(label: String, puzzle: &'static Profile) -> Self {
        let (seeds, runs, settings) = Default::default();
        Self { label, puzzle, round: None, set: None, seeds, runs, cost: None, settings }
    }

    /// The number of its runs, of which a CSV holds at least one.
    pub(crate) fn seed_count(&self) -> usize {
        self.seeds.len().max(1)
    }

    /// Whether nothing random has happened in it. An outside solver may be random from the start.
    pub(crate) fn is_untrained(&self) -> bool {
        self.round == Some(0) && !self.has_solver()
    }

    pub(crate) fn has_solver(&self) -> bool {
        self.settings.contains_key(Solver::KEY)
    }

    pub(crate) fn sample(&self, by_seed: Vec<f64>, by_problem: Vec<f64>) -> Sample {
        Sample { seeds: self.seeds.clone(), by_seed, by_problem, is_untrained: self.is_untrained() }
    }
}
