//! The things that are compared: a run, a CSV, or several seeds of either. Users see them as rows.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::selection::Set;
use super::statistics::{Sample, mean};
use crate::harness::Profile;
use crate::harness::run::{Cost, Revision, Total};
use crate::harness::solver::Solver;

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
    pub runs: Vec<Run>,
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

pub(crate) struct Run {
    pub puzzle: &'static Profile,
    pub folder: PathBuf,
    /// The copies of its input files, each with the flag that takes it, if any.
    pub inputs: Vec<(Option<&'static str>, PathBuf)>,
    pub seed: u64,
    /// What makes it again, as far as it counts.
    pub total: Total,
    /// The runs that it started from, and what they cost.
    pub sources: Vec<String>,
    pub inherited: Cost,
    /// What it has spent itself up to the point that counts. Its puzzle fills this in.
    pub spent: u64,
    pub revisions: BTreeSet<Revision>,
}

/// The heading of a column, and what it means.
pub(crate) type Fact = (&'static str, &'static str);

impl Run {
    pub(crate) const fn cost(&self) -> u64 {
        self.inherited.plus(self.spent).amount
    }
}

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
        self.settings.contains_key(Solver::KEY)
    }

    pub(crate) fn sample(&self, by_seed: Vec<f64>, by_problem: Vec<f64>) -> Sample {
        Sample { seeds: self.seeds.clone(), by_seed, by_problem, is_untrained: self.is_untrained() }
    }
}
