//! `rooklab env`.

use clap::Args;

use crate::endgame::agents::serve_caller;
use crate::endgame::runs::{RulesOverrides, board_size};
use crate::endgame::search::{Arena, Task};
use crate::endgame::{Rules, Size};

/// Play the game by itself over standard input and output, as Python's Gymnasium environment does
#[derive(Args)]
#[command(hide = true)]
pub(crate) struct Env {
    /// The side of the board, from 4 to 26
    #[arg(long, value_name = "N", default_value = "8", value_parser = board_size)]
    size: Size,
    #[command(flatten)]
    rules: RulesOverrides,
}

impl Env {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let rules = self.rules.over(Rules::new(self.size));
        Arena::check(rules)?;
        let task = Task {
            arena: Arena::new(rules, 0, &[])?,
            problems: [].into(),
            held_out: rustc_hash::FxHashSet::default(),
            seed: 0,
            // Every reader of JSON can hold this number exactly.
            epoch_cost: Some(1 << 53),
        };
        Ok(serve_caller(&mut task.env(1, 0, &|| false))?)
    }
}
