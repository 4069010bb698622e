//! `rooklab problems`.

use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::ensure;
use clap::{ArgGroup, Args};

use crate::endgame::formats::problems::ProblemFile;
use crate::endgame::formats::sampler::Sampler;
use crate::endgame::rules::Size;
use crate::endgame::runs::ProblemReader;
use crate::endgame::settings::{RuleSettings, board_size, mate_lengths};
use crate::harness::console::{self, Stdout};

/// Print a set of distinct, legal problems
#[derive(Args)]
#[command(group = ArgGroup::new("amount").required(true), after_help = "\
Examples:
  rooklab problems --count 2000 --seed 1 > train.txt
  rooklab problems --count 1000 --seed 2 --exclude train.txt > test.txt
  rooklab problems --count 12 --mate-in 1..4 > homework.txt")]
pub(crate) struct Problems {
    /// Print N random problems
    #[arg(long, value_name = "N", group = "amount")]
    count: Option<NonZeroUsize>,
    /// Print every legal position
    #[arg(long, group = "amount")]
    all: bool,
    /// The side of the board, from 4 to 26
    #[arg(long, value_name = "N", default_value = "8", value_parser = board_size)]
    size: Size,
    /// The seed of the random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Leave out the positions in this file; may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,
    #[command(flatten)]
    reader: ProblemReader,
    /// Choose mates in A to B moves, equally many of each length, easiest first (up to 16×16)
    #[arg(long, value_name = "A..B", value_parser = mate_lengths)]
    mate_in: Option<RangeInclusive<u32>>,
    /// Print a FEN on each line instead of diagrams
    #[arg(long)]
    as_fen: bool,
    #[command(flatten)]
    rules: RuleSettings,
}

impl Problems {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let mut sampler = Sampler::new(self.rules.on(self.size));
        for file in &self.exclude {
            let excluded = self.reader.read(file, &mut console::warn)?;
            sampler = sampler.excluding(excluded.iter().map(|problem| problem.position));
        }
        if let Some(moves) = self.mate_in {
            sampler = sampler.mate_in(moves);
        }
        let problems = match self.count {
            Some(count) => sampler.random(count.get(), self.seed)?,
            None => sampler.all()?,
        };
        ensure!(
            !problems.is_empty(),
            "no position qualifies; widen --mate-in, or leave out an --exclude"
        );
        if !self.as_fen {
            return Ok(console::print(ProblemFile::from(problems))?);
        }
        let mut out = BufWriter::new(Stdout);
        problems.iter().try_for_each(|problem| writeln!(out, "{}", problem.position.fen()))?;
        Ok(out.flush()?)
    }
}
