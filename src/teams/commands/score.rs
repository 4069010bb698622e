//! `rooklab teams score`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::source::BoardSource;
use crate::harness::Puzzles;
use crate::harness::console;
use crate::harness::console::output::Output;
use crate::harness::files::is_standard;
use crate::teams::runs::score_csv;
use crate::teams::views::board::scored;
use crate::teams::views::svg::board_svg;

/// Show a board, each team's value, and the attacking pairs
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab teams score
  rooklab teams score runs/teams/best.txt --out best.svg
  rooklab teams apply --op v3 | rooklab teams score - --csv -")]
pub(crate) struct Score {
    #[command(flatten)]
    source: BoardSource,
    /// Write the score as one row; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the board and its attacks
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    out: Option<PathBuf>,
}

impl Score {
    pub(super) fn run(self, puzzles: Puzzles) -> anyhow::Result<()> {
        let board = self.source.read()?;
        let input = self.source.board.iter();
        let mut outputs = Vec::new();
        if let Some(path) = &self.csv {
            outputs.push((
                Output::create(path, input.clone().chain(&self.out), puzzles)?,
                score_csv(&board),
            ));
        }
        if let Some(path) = &self.out {
            outputs.push((
                Output::create(path, input, puzzles)?,
                board_svg(&board).into_string().into(),
            ));
        }
        for (mut output, bytes) in outputs {
            output.write_all(&bytes)?;
            output.finish()?;
        }
        if !self.csv.as_deref().is_some_and(is_standard) {
            console::print_coloured(&scored(&board))?;
        }
        Ok(())
    }
}

fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_svg = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    is_svg.then_some(path).ok_or("a board is drawn as SVG; end the name in .svg")
}
