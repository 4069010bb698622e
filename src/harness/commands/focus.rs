//! The flags that choose which results `compare` and `report` look at.

use clap::Args;

use crate::harness::choice::choice;
use crate::harness::compare::{Focus, Set};

#[derive(Args, Clone, Copy)]
pub(crate) struct FocusFlags {
    /// The epoch or generation that counts [default: the last]
    #[arg(long, visible_alias = "generation", value_name = "N")]
    epoch: Option<u32>,
    /// The problems that count [default: test, where a run has that set]
    #[arg(long, value_name = "SET", value_parser = choice::<Set>())]
    set: Option<Set>,
}

impl From<FocusFlags> for Focus {
    fn from(FocusFlags { epoch, set }: FocusFlags) -> Self {
        Self { round: epoch, set }
    }
}
