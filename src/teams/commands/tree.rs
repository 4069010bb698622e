//! `rooklab teams tree`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::anyhow;
use clap::{Args, value_parser};

use super::boards::BoardSource;
use crate::harness::Puzzles;
use crate::harness::console::output::{Output, headed_like};
use crate::harness::console::{self, Stdout};
use crate::harness::files::is_standard;
use crate::teams::runs::tree_csv;
use crate::teams::{tree, views};

/// Search every sequence of crossovers and deletions, and show the best of each level
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab teams tree
  rooklab teams tree board.txt --depth 8 --csv fronts.csv")]
pub(crate) struct Tree {
    #[command(flatten)]
    source: BoardSource,
    /// The number of operations to search to
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    depth: u32,
    /// Refuse a tree that could need more memory than this
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = value_parser!(u32).range(1..))]
    memory: u32,
    /// Write each level's Pareto front as CSV; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Tree {
    pub(super) fn run(self, puzzles: Puzzles) -> anyhow::Result<()> {
        let root = self.source.read()?;
        let tree = tree::Tree::new(&root, self.depth as usize, self.memory as usize)
            .map_err(|error| anyhow!("{error}\nlower --depth, or raise --memory"))?;
        let header = tree_csv(&[]);
        let create = |path| Output::create(path, headed_like(&header), &self.source.board, puzzles);
        let create_csv = || self.csv.as_deref().map(create).transpose();
        // Only a check: Ctrl-C ends a long level at once, and would leave a draft behind.
        drop(create_csv()?);
        let mut levels = Vec::new();
        for level in tree {
            if !self.csv.as_deref().is_some_and(is_standard) {
                let gap = if level.depth == 1 { "" } else { "\n" };
                console::print_coloured(&format!("{gap}{}", views::text::level(&level, &root)))?;
            }
            if self.csv.is_some() {
                levels.push(level);
            } else if Stdout::is_closed() {
                break;
            }
        }
        let Some(mut csv) = create_csv()? else { return Ok(()) };
        csv.write_all(&tree_csv(&levels))?;
        csv.finish()
    }
}
