//! The things that are compared: a run, a CSV, or several seeds of either. Users see them as rows.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::Set;
use super::statistics::Sample;
use crate::harness::Profile;
use crate::harness::run::Revision;

pub(crate) struct Arm {
    /// Distinct within an analysis.
    pub label: String,
    pub puzzle: &'static Profile,
    /// The round that counts, unless a CSV does not say.
    pub round: Option<u32>,
    pub set: Option<Set>,
    /// In the order of their seeds. A CSV has none.
    pub runs: Vec<Run>,
    /// What the mean run has spent up to its round.
    pub cost: Option<f64>,
    /// The settings of its runs, by their flags.
    pub settings: toml::Table,
    /// Whether it is a cell of a study.
    pub is_cell: bool,
}

pub(crate) struct Run {
    pub folder: PathBuf,
    /// The copies of its input files, each with the flag that takes it, if any.
    pub inputs: Vec<(Option<&'static str>, PathBuf)>,
    pub seed: u64,
    /// The run that it started from.
    pub source: Option<String>,
    pub revisions: BTreeSet<Revision>,
}

impl Arm {
    /// One without results yet.
    pub(super) fn new(label: String, puzzle: &'static Profile) -> Self {
        let (runs, settings) = Default::default();
        Self { label, puzzle, round: None, set: None, runs, cost: None, settings, is_cell: false }
    }

    pub(crate) fn sample(&self, by_seed: Vec<f64>, by_problem: Vec<f64>) -> Sample {
        let seeds = self.runs.iter().map(|run| run.seed).collect();
        Sample { seeds, by_seed, by_problem, is_untrained: self.round == Some(0) }
    }
}
