//! `rooklab teams score`, `random`, `apply` and `tree`: the commands that work on boards, without a run.

use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};
use clap::{Args, value_parser};

use crate::harness::Error;
use crate::harness::console::{self, Stdout};
use crate::harness::files::is_standard;
use crate::harness::output::{Output, drawn_like, headed_like};
use crate::teams::runs::{read_board, read_boards, score_csv, tree_csv, within};
use crate::teams::views::svg::board_svg;
use crate::teams::views::text::{self, scored, scores};
use crate::teams::{Board, Operation, tree};

/// The board that a command works on.
#[derive(Args)]
struct BoardSource {
    /// A board file; - is standard input [default: the example board]
    board: Option<PathBuf>,
    /// The number of teams, 2 to 5 [default: that of the board, else 5]
    #[arg(long, value_name = "K", value_parser = within(Board::TEAMS))]
    teams: Option<usize>,
}

impl BoardSource {
    fn read(&self) -> anyhow::Result<Board> {
        match &self.board {
            Some(path) => Ok(read_board(path, self.teams, &mut console::warn)?),
            None => example(self.teams),
        }
    }
}

/// The board of a command that is given none.
fn example(teams: Option<usize>) -> anyhow::Result<Board> {
    let Some(teams) = teams else { return Ok(Board::example()) };
    Board::example().with_teams(teams).ok().with_context(|| {
        format!(
            "the example board has five teams; for {teams} teams, name a board file of your own"
        )
    })
}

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
    #[arg(long, value_name = "K", value_parser = within(Board::TEAMS))]
    teams: Option<usize>,
    /// Write the scores as CSV, a row for each board; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the board and its attacks
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    out: Option<PathBuf>,
}

impl Score {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let boards = self.boards()?;
        let mut outputs = Vec::new();
        if let Some(path) = &self.csv {
            let others = self.files.iter().chain(&self.out);
            outputs.push((Output::create(path, begins_scores, others)?, score_csv(&boards)));
        }
        if let Some(path) = &self.out {
            let [(_, board)] = &boards[..] else {
                let count = boards.len();
                bail!("--out draws one board, and there are {count}; name a file that holds one");
            };
            let picture = board_svg(board).into_string();
            let output = Output::create(path, drawn_like(&picture), &self.files)?;
            outputs.push((output, picture.into()));
        }
        for (output, bytes) in outputs {
            output.finish_with(bytes)?;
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

/// The scores of a single board lack the last column, which names the boards.
fn begins_scores(text: &str) -> bool {
    let header = text.lines().next().unwrap_or_default();
    header.strip_suffix(",board").unwrap_or(header) == "attacks,weakest,board_value"
}

fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_svg = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    is_svg.then_some(path).ok_or("a board is drawn as SVG; end the name in .svg")
}

/// As many as the example has.
const PIECES: usize = 12;

/// Print a random board file, on which every team has a piece
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab teams random --seed 1 > root.txt
  rooklab teams random --size 6 --teams 3 --count 9 --seed 2 | rooklab teams tree - --depth 3")]
pub(crate) struct Random {
    /// The squares along a side, 2 to 64
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = within(Board::SIZES))]
    size: usize,
    /// The number of teams, 2 to 5
    #[arg(long, value_name = "K", default_value_t = 5, value_parser = within(Board::TEAMS))]
    teams: usize,
    /// The number of pieces [default: 12, or as many as fit]
    #[arg(long, value_name = "PIECES")]
    count: Option<usize>,
    /// The seed of the random choice; another seed gives another board
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Random {
    pub(super) fn run(self) -> anyhow::Result<()> {
        let pieces = self.count.unwrap_or(PIECES.min(self.size * self.size));
        let board = Board::random(self.size, self.teams, pieces, self.seed)
            .map_err(|error| Error::usage(format!("{error}; change --count, --teams or --size")))?;
        Ok(console::print(format_args!("{board:#}"))?)
    }
}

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
    pub(super) fn run(self) -> anyhow::Result<()> {
        let root = self.source.read()?;
        let tree = tree::Tree::new(&root, self.depth as usize, self.memory as usize)
            .map_err(|error| anyhow!("{error}\nlower --depth, or raise --memory"))?;
        let header = tree_csv(&[]);
        let create = |path| Output::create(path, headed_like(&header), &self.source.board);
        let create_csv = || self.csv.as_deref().map(create).transpose();
        // Only a check: Ctrl-C ends a long level at once, and would leave a draft behind.
        drop(create_csv()?);
        let mut levels = Vec::new();
        for level in tree {
            if !self.csv.as_deref().is_some_and(is_standard) {
                let gap = if level.depth == 1 { "" } else { "\n" };
                console::print_coloured(&format!("{gap}{}", text::level(&level, &root)))?;
            }
            if self.csv.is_some() {
                levels.push(level);
            } else if Stdout::is_closed() {
                break;
            }
        }
        let Some(csv) = create_csv()? else { return Ok(()) };
        csv.finish_with(tree_csv(&levels))
    }
}
