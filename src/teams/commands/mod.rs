//! `rooklab teams`: `evolve`, what `inspect` shows of its runs, and the way to the commands on boards.

mod boards;

use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, Subcommand};

use crate::harness::flags::RunFlags;
use crate::harness::run::{Job, Run, Total, record};
use crate::harness::settings::Given;
use crate::harness::{Error, console};
use crate::teams::Teams;
use crate::teams::runs::{PROFILE, Settings, State, front_csv, read_board};
use crate::teams::views::text::results;

#[derive(Subcommand)]
pub(crate) enum Group {
    /// Put up to five armies on one board, with few attacks and no weak team
    #[command(
        subcommand,
        after_help = "\
Examples:
  rooklab teams score
  rooklab teams tree --depth 3
  rooklab teams evolve --size 8"
    )]
    Teams(Command),
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Score(boards::Score),
    Random(boards::Random),
    Apply(boards::Apply),
    Tree(boards::Tree),
    Evolve(Box<Evolve>),
}

impl Group {
    pub(crate) fn run(self, puzzle: &Teams) -> anyhow::Result<()> {
        let Self::Teams(command) = self;
        match command {
            Command::Score(command) => command.run(),
            Command::Random(command) => command.run(),
            Command::Apply(command) => command.run(),
            Command::Tree(command) => command.run(),
            Command::Evolve(command) => command.run(puzzle),
        }
    }
}

/// The text of `rooklab inspect`. The front goes to `csv`, if that is wanted.
pub(crate) fn inspect(run: &Run, csv: Option<&mut Vec<u8>>) -> Result<String, Error> {
    let (search, State { evolution, .. }) = State::read(run)?;
    if let Some(csv) = csv {
        *csv = front_csv(&evolution);
    }
    let facts = console::facts(record::facts(&run.record, &PROFILE));
    Ok(format!("{facts}\n{}", results(&search, &evolution)))
}

const SOLVER: &str = "Let this program do the search, such as \"python3 pymoo_nsga2.py\", which \
                      `rooklab examples` writes";
const PARAM: &str =
    "A parameter for --solver, such as rate=0.1; the value is JSON or text; repeatable";
const FROM: &str = "Start a new run with the front and settings of RUN; repeat it to merge fronts";

/// Search for the boards that best trade few attacks against a strong weakest team
#[derive(Args)]
#[command(mut_arg("solver", |flag| flag.help(SOLVER)), mut_arg("param", |flag| flag.help(PARAM)))]
#[command(mut_arg("from", |flag| flag.help(FROM)), mut_arg("solver_time_limit", |flag| flag.hide(true)))]
#[command(mut_arg("run", RunFlags::describe_folder(&PROFILE)), after_help = "\
Examples:
  rooklab teams evolve
  rooklab teams evolve --operators crossover,delete --run runs/two-operators
  rooklab teams evolve --size 12 --time-limit 10 --run runs/twelve
  rooklab teams evolve --size 10 --teams 2 --pieces queen --run runs/queens
  rooklab teams evolve --size 24 --from runs/twelve --run runs/larger
  rooklab teams evolve --size 8 --algorithm nsga2 --evaluations 200000 --run runs/nsga2")]
pub(crate) struct Evolve {
    /// The board to start from; - is standard input [default: the example board]
    #[arg(conflicts_with = "size")]
    board: Option<PathBuf>,
    /// Stop when the run has N generations in total [default: 500]
    #[arg(id = "total", long = "generations", value_name = "N")]
    generations: Option<u32>,
    /// Stop when the run has scored exactly N boards in total
    #[arg(long, value_name = "N", conflicts_with_all = ["total", "more"])]
    evaluations: Option<u64>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    settings: Given<Settings>,
}

impl Evolve {
    fn run(self, puzzle: &Teams) -> anyhow::Result<()> {
        let teams =
            self.settings.table.get("teams").and_then(|teams| teams.clone().try_into().ok());
        let board =
            self.board.map(|path| read_board(&path, teams, &mut console::warn)).transpose()?;
        let total = self.generations.map(Total::rounds).or(self.evaluations.map(Total::effort));
        self.run.run(puzzle, self.settings.table, board, total, |job| {
            console::print_coloured(&results(&job.search, &job.state.evolution))?;
            ensure!(
                !job.progress().has_failed(),
                "the solver failed, and the front that it reached is saved; repeat this command \
                 to start it again, or give a mended solver a new --run"
            );
            Ok(())
        })
    }
}
