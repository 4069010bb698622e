//! `rooklab teams score`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;

use super::source::example;
use crate::harness::Puzzles;
use crate::harness::console;
use crate::harness::console::FileKind;
use crate::harness::console::output::Output;
use crate::harness::files::is_standard;
use crate::teams::Board;
use crate::teams::runs::{read_boards, score_csv, team_count};
use crate::teams::views::board::{scored, scores};
use crate::teams::views::svg::board_svg;

/// Show a board's attacks and its teams' values, or compare several boards
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab teams score
  rooklab teams score runs/teams/best.txt --out best.svg
  rooklab teams score runs/teams/front.csv runs/teams/best.txt --csv scores.csv
  rooklab teams apply --op v3 | rooklab teams score - --csv -")]
pub(crate) struct Score {
    /// Files that hold one or more boards, or a run's front.csv; - is standard input [default: the example board]
    #[arg(value_name = "BOARD")]
    files: Vec<PathBuf>,
    /// The number of teams, 2 to 5 [default: that of the board, else 5]
    #[arg(long, value_name = "K", value_parser = team_count())]
    teams: Option<usize>,
    /// Write the scores as CSV, a row for each board; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the board and its attacks
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    out: Option<PathBuf>,
}

impl Score {
    pub(super) fn run(self, puzzles: Puzzles) -> anyhow::Result<()> {
        let boards = self.boards()?;
        let mut outputs = Vec::new();
        if let Some(path) = &self.csv {
            let others = self.files.iter().chain(&self.out);
            outputs
                .push((Output::create(path, FileKind::CSV, others, puzzles)?, score_csv(&boards)));
        }
        if let Some(path) = &self.out {
            let [(_, board)] = &boards[..] else {
                bail!(
                    "--out draws one board, and there are {}; name a file that holds one",
                    boards.len()
                );
            };
            let picture = board_svg(board).into_string().into();
            outputs.push((Output::create(path, FileKind::SVG, &self.files, puzzles)?, picture));
        }
        for (mut output, bytes) in outputs {
            output.write_all(&bytes)?;
            output.finish()?;
        }
        if !self.csv.as_deref().is_some_and(is_standard) {
            console::print_coloured(&match &boards[..] {
                [(_, board)] => scored(board),
                several => scores(several),
            })?;
        }
        Ok(())
    }

    /// Each board, named by its file and its number there.
    fn boards(&self) -> anyhow::Result<Vec<(String, Board)>> {
        if self.files.is_empty() {
            return Ok(vec![(String::new(), example(self.teams)?)]);
        }
        let mut named = Vec::new();
        for file in &self.files {
            let names = (1..).map(|number| format!("{}#{number}", file.display()));
            named.extend(names.zip(read_boards(file, self.teams, &mut console::warn)?));
        }
        Ok(named)
    }
}

fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_svg = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    is_svg.then_some(path).ok_or("a board is drawn as SVG; end the name in .svg")
}
