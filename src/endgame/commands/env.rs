//! `rooklab env`.

use clap::Args;

use crate::endgame::agents::{Task, serve_caller};
use crate::endgame::rules::Size;
use crate::endgame::settings::{RuleSettings, Settings, board_size};
use crate::harness::settings::Declared;

/// Play the game by itself over standard input and output, as Python's Gymnasium environment does
#[derive(Args)]
#[command(hide = true)]
pub(crate) struct Env {
    /// The side of the board, from 4 to 26
    #[arg(long, value_name = "N", default_value = "8", value_parser = board_size)]
    size: Size,
    #[command(flatten)]
    rules: RuleSettings,
}

impl Env {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        // Every reader of JSON can hold this number exactly.
        let settings =
            Settings { rules: self.rules, epoch_cost: Some(1 << 53), ..Settings::defaults() };
        let task = Task::new(settings, self.size, [].into())?;
        Ok(serve_caller(&mut task.env(0, &|| false))?)
    }
}
