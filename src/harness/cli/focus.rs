//! The arguments that choose which results `compare` and `report` look at.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;

use crate::harness::choice::choice;
use crate::harness::compare::{Argument, Focus, Selection, Set};

#[derive(Args)]
pub(crate) struct FocusFlags {
    /// Runs, study folders, or CSVs from `solve --csv` or `check --csv`. NAME=A,B,C makes one row of
    /// runs that differ only in their seed. A single run is compared with its own start
    #[arg(required = true, value_name = "RESULTS")]
    results: Vec<PathBuf>,
    /// The row that the detailed tables compare the others with [default: the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Keep only this row, or the cells with this KEY=VALUE; repeat it for more. A single row is
    /// still compared with the baseline
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// The epoch or generation that counts [default: the last]
    #[arg(long, visible_alias = "generation", value_name = "N")]
    epoch: Option<u32>,
    /// Take each row as it stood within a cost of N positions or evaluations, inherited ones included
    #[arg(long, value_name = "N", conflicts_with = "epoch")]
    cost: Option<u64>,
    /// As --cost, for evolutions only [default: a study's total]
    #[arg(long, value_name = "N", conflicts_with_all = ["epoch", "cost"])]
    evaluations: Option<NonZeroU64>,
    /// The problems that count [default: test, unless another row has only the training problems]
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
                cost: self.cost,
                evaluations: self.evaluations.map(Into::into),
            },
            baseline: self.baseline.clone(),
            only: self.only.clone(),
        }
    }
}
