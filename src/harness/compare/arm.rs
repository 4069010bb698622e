//! The things that are compared: a run, a CSV, or several seeds of either. Users see them as rows.

use super::observation::Observation;
use super::selection::Set;
use super::statistics::{Sample, mean};
use crate::harness::settings::SOLVER;

#[derive(Default)]
pub(crate) struct Arm {
    /// Distinct within an analysis.
    pub label: String,
    /// The round that counts, unless a CSV does not say.
    pub round: Option<u32>,
    pub set: Option<Set>,
    /// In order. A CSV has none, unless it has a column for them.
    pub seeds: Vec<u64>,
    /// In the order of their seeds. A CSV has none.
    pub runs: Vec<Observation>,
    /// Whether it is another arm before any work, which is a yardstick and no rival.
    pub is_start: bool,
    /// Whether its runs count only up to some cost.
    pub is_limited: bool,
    /// What went wrong with its runs, in a word or a few.
    pub failure: Option<String>,
    /// Figures that are shown without a verdict. All arms with results list the same ones.
    pub facts: Vec<(Fact, Option<String>)>,
    /// The settings of its runs, by their flags.
    pub settings: toml::Table,
}

/// The heading of a column, and what it means.
pub(crate) type Fact = (&'static str, &'static str);

impl Arm {
    /// The mean over its runs. A CSV does not tell it, unless nothing was learnt.
    pub(crate) fn cost(&self) -> Option<f64> {
        if self.runs.is_empty() {
            return (self.round == Some(0)).then_some(0.0);
        }
        Some(mean(self.runs.iter().map(|run| run.cost() as f64)))
    }

    /// Whether its cost lacks an inherited part that was never recorded.
    pub(crate) fn is_cost_partial(&self) -> bool {
        self.runs.iter().any(|run| run.inherited.is_lower_bound)
    }

    /// The number of its runs, of which a CSV holds at least one.
    pub(crate) fn seed_count(&self) -> usize {
        self.seeds.len().max(1)
    }

    /// Whether nothing random has happened in it. An outside solver may be random from the start.
    pub(crate) fn is_untrained(&self) -> bool {
        self.round == Some(0) && !self.has_solver()
    }

    /// Whether its results rest on the random numbers of a single seed.
    pub(crate) fn is_one_training(&self) -> bool {
        self.seed_count() == 1 && !self.is_untrained() && self.round.is_some()
    }

    pub(crate) fn has_solver(&self) -> bool {
        self.settings.contains_key(SOLVER)
    }

    pub(crate) fn sample(&self, by_seed: Vec<f64>, by_problem: Vec<f64>) -> Sample {
        Sample { seeds: self.seeds.clone(), by_seed, by_problem, is_untrained: self.is_untrained() }
    }
}

/// What a reader should know of the results, each in whole sentences.
#[derive(Default)]
pub(crate) struct Notes {
    /// Those that could change the conclusion.
    pub warnings: Vec<String>,
    pub details: Vec<String>,
}

impl Notes {
    pub(crate) fn warn(&mut self, sentence: impl Into<String>) {
        self.warnings.push(sentence.into());
    }
}
