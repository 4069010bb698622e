//! The arguments that choose which results `compare` and `report` look at.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;

use crate::harness::choice::choice;
use crate::harness::compare::{Argument, Focus, Selection, Set};

#[derive(Args)]
pub(crate) struct FocusFlags {
    /// Runs, study folders or CSVs from `solve --csv`; NAME=A,B,C makes one row of runs that differ
    /// only in their seed. A single run is set against its own start
    #[arg(required = true, value_name = "RESULTS")]
    results: Vec<PathBuf>,
    /// The row that the others are set against [default: the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Keep only this row, or the cells with this KEY=VALUE; repeat it for more. A row that is left
    /// alone is still set against the baseline
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// The epoch or generation that counts [default: the last]
    #[arg(long, visible_alias = "generation", value_name = "N")]
    epoch: Option<u32>,
    /// Count only each evolution's first N evaluations [default: a study's total]
    #[arg(long, value_name = "N", conflicts_with = "epoch")]
    evaluations: Option<NonZeroU64>,
    /// The problems that count [default: test, where a run has that set]
    #[arg(long, value_name = "SET", value_parser = choice::<Set>())]
    set: Option<Set>,
}

impl FocusFlags {
    pub(crate) fn selection(&self) -> Selection {
        Selection {
            arguments: self.results.iter().map(|typed| Argument::parse(typed)).collect(),
            focus: Focus {
                round: self.epoch,
                set: self.set,
                effort: self.evaluations.map(Into::into),
            },
            baseline: self.baseline.clone(),
            only: self.only.clone(),
        }
    }
}
