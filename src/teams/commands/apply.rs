//! `rooklab teams apply`.

use anyhow::Context;
use clap::Args;

use super::source::BoardSource;
use crate::harness::console;
use crate::teams::Operation;

/// Apply crossovers and deletions to a board, and print the result as a board file
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab teams apply --op h3 --op v6 --op d5,4
  rooklab teams apply --op 'v3 d2,1 d4,6' | rooklab teams score -")]
pub(crate) struct Apply {
    #[command(flatten)]
    source: BoardSource,
    /// h3 swaps the top 3 rows with the rest, v6 the left 6 columns, and d3,5 deletes the piece on
    /// (3, 5); repeat it, or put spaces between
    #[arg(long = "op", value_name = "OP", required = true, value_delimiter = ' ')]
    operations: Vec<Operation>,
}

impl Apply {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let mut board = self.source.read()?;
        for (&operation, number) in self.operations.iter().zip(1..) {
            board = board
                .apply(operation)
                .with_context(|| format!("operation {number}, {operation}"))?;
        }
        Ok(console::print(board)?)
    }
}
