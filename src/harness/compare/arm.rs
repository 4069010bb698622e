//! The things that are compared: a run, a CSV, or a cell of a study with its seeds.

use std::path::PathBuf;

use super::Set;
use super::statistics::Sample;

pub(crate) struct Arm {
    /// Distinct within a comparison.
    pub label: String,
    /// The epoch or generation that counts, unless a CSV does not say.
    pub round: Option<u32>,
    pub set: Option<Set>,
    /// In the order of their seeds. A CSV has none.
    pub runs: Vec<Run>,
    /// The positions generated to learn, or the boards evaluated, by the mean run up to its round.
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
}

impl Arm {
    pub(crate) fn sample(&self, by_seed: Vec<f64>, by_problem: Vec<f64>) -> Sample {
        let seeds = self.runs.iter().map(|run| run.seed).collect();
        Sample { seeds, by_seed, by_problem, is_untrained: self.round == Some(0) }
    }
}
