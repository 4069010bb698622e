//! The files of teams: a run's logs and views, the CSVs of the commands, and users' boards.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use crate::harness::Error;
use crate::harness::files::{Text, Warn};
use crate::harness::run::{LogSpec, Logs, Profile};
use crate::harness::sheet::{self, Layout, guard, rounded};
use crate::input::Fault;
use crate::teams::Board;
use crate::teams::optimisers::{Evolution, Generation, Improvement, Search};
use crate::teams::tree::{Level, Reached};

pub(crate) const PROFILE: Profile = Profile {
    name: "teams",
    command: "rooklab teams evolve",
    rounds: "generations",
    default_rounds: 500,
    cost_unit: "evaluations",
    effort: Some("evaluations"),
    cost_column: "evaluations",
    logs: &[GENERATIONS, IMPROVEMENTS],
    other_csvs: &["attacks,weakest", "operator,uses"],
};

pub(super) const GENERATIONS: LogSpec = LogSpec {
    name: "generations.csv",
    header: "generation,evaluations,front_size,hypervolume,weakest_at_zero,time_ms",
};

pub(super) const IMPROVEMENTS: LogSpec =
    LogSpec { name: "improvements.csv", header: "evaluations,attacks,weakest,operator" };

/// The files that each checkpoint writes anew.
pub(super) const FRONT: &str = "front.csv";
pub(super) const OPERATORS: &str = "operators.csv";
pub(super) const BEST: &str = "best.txt";

/// Begins [`IMPROVEMENTS`] with the front as it stands.
pub(super) fn log_start(evolution: &Evolution, logs: &mut Logs) -> Result<(), Error> {
    let evaluations = evolution.evaluations();
    let given = |(score, _)| Improvement { evaluations, score, operator: "start".into() };
    log_improvements(evolution.front().map(given), logs)
}

pub(super) fn log_improvements(
    improvements: impl IntoIterator<Item = Improvement>,
    logs: &mut Logs,
) -> Result<(), Error> {
    let row = |Improvement { evaluations, score, operator }: Improvement| {
        (evaluations, score.attacks, score.weakest.to_string(), guard(&operator).into_owned())
    };
    logs.append(IMPROVEMENTS, improvements.into_iter().map(row))
}

/// Logs each generation with the time that it took.
pub(super) fn log_generations(
    generations: impl IntoIterator<Item = (Generation, Duration)>,
    logs: &mut Logs,
) -> Result<(), Error> {
    let row = |(generation, time): (_, Duration)| {
        let Generation { number, evaluations, front_size, hypervolume, weakest_at_zero, .. } =
            generation;
        let weakest_at_zero = weakest_at_zero.map(|value| value.to_string());
        let time_ms = rounded(time.as_secs_f64() * 1000.0);
        (number, evaluations, front_size, hypervolume.to_string(), weakest_at_zero, time_ms)
    };
    logs.append(GENERATIONS, generations.into_iter().map(row))
}

pub(crate) fn front_csv(evolution: &Evolution) -> Vec<u8> {
    let rows = evolution
        .front()
        .map(|(score, board)| (score.attacks, score.weakest.to_string(), board.to_line()));
    csv("attacks,weakest,board", rows)
}

pub(super) fn operators_csv(search: &Search, evolution: &Evolution) -> Vec<u8> {
    let rows = evolution.records(search).into_iter().map(|(operator, record)| {
        (guard(&operator).into_owned(), record.uses, record.evaluations, record.improvements)
    });
    csv("operator,uses,evaluations,improvements", rows)
}

/// A board that stands alone needs no name.
pub(crate) fn score_csv(boards: &[(String, Board)]) -> Vec<u8> {
    let row = |board: &Board| {
        (board.attack_count(), board.weakest_value().to_string(), board.value().to_string())
    };
    match boards {
        [(_, board)] => csv("attacks,weakest,board_value", [row(board)]),
        _ => csv(
            "attacks,weakest,board_value,board",
            boards.iter().map(|(name, board)| (row(board), guard(name))),
        ),
    }
}

pub(crate) fn tree_csv(levels: &[Level]) -> Vec<u8> {
    let row = |level: &Level, point: &Reached| {
        let (attacks, weakest) = (point.score.attacks, point.score.weakest.to_string());
        (level.depth, level.nodes.to_string(), level.distinct, attacks, weakest, point.spelt_path())
    };
    let rows =
        levels.iter().flat_map(|level| level.front.iter().map(move |point| row(level, point)));
    csv("level,nodes,distinct,attacks,weakest,path", rows)
}

fn csv(header: &str, rows: impl IntoIterator<Item = impl Serialize>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(format!("{header}\n").into_bytes());
    for row in rows {
        writer.serialize(row).expect("rows are tuples of plain values");
    }
    writer.into_inner().expect("memory takes every write")
}

const FRONT_COLUMNS: Layout =
    Layout { required: &["weakest", "board"], optional: &[], remedy: "a run's front.csv has them" };

/// The board in a file. `teams` overrules the file's own number of teams.
pub(crate) fn read_board(path: &Path, teams: Option<usize>, warn: Warn) -> Result<Board, Error> {
    let text = Text::read(path, warn)?;
    Board::read(&text.content, teams).map_err(|error| text.locate(&error))
}

/// The boards in a board file or a `front.csv`.
pub(crate) fn read_boards(
    path: &Path,
    teams: Option<usize>,
    warn: Warn,
) -> Result<Vec<Board>, Error> {
    let text = Text::read(path, warn)?;
    Board::read_all(&text.content, teams).or_else(|error| match read_front(&text.content, teams) {
        Some(front) => front.map_err(|faults| Error::Faults { file: text.name, faults }),
        None => Err(text.locate(&error)),
    })
}

/// There is none if the text has no rows under the header of a front.
fn read_front(text: &str, teams: Option<usize>) -> Option<Result<Vec<Board>, Vec<Fault>>> {
    let (mut rows, mut has_rows) = (Vec::new(), false);
    let read = sheet::read(text.as_bytes(), &FRONT_COLUMNS, |row| {
        has_rows = true;
        let board = Board::read(row.text("board"), teams);
        let board = board.map_err(|error| row.fault(error.faults()[0].message.clone()))?;
        rows.push((board, row.decimal("weakest")?));
        Ok(())
    });
    has_rows.then(|| read.map(|()| in_their_game(rows, teams.is_some())))
}

/// A front does not state its number of teams, but its pieces and its column `weakest` tell it: a
/// team that plays and never has a piece makes every value 0.
fn in_their_game(rows: Vec<(Board, Option<f64>)>, is_given: bool) -> Vec<Board> {
    let (boards, values): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    if is_given || values.iter().flatten().all(|&weakest| weakest == 0.0) {
        return boards;
    }
    let game = |teams| boards.iter().map(|board| board.with_teams(teams).ok()).collect();
    Board::TEAMS.into_iter().find_map(game).unwrap_or(boards)
}
