//! The CSV files of teams.

use std::time::Duration;

use serde::Serialize;

use crate::harness::Error;
use crate::harness::cells::{guard, rounded};
use crate::harness::run::{LogSpec, Logs};
use crate::teams::Board;
use crate::teams::optimisers::{Evolution, Generation, Improvement, Search};
use crate::teams::tree::{Level, Reached};

pub(crate) const GENERATIONS: LogSpec = LogSpec {
    name: "generations.csv",
    header: "generation,evaluations,front_size,hypervolume,weakest_at_zero,time_ms",
};

pub(crate) const IMPROVEMENTS: LogSpec =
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
    let row = |Improvement { evaluations, score, operator }| {
        (evaluations, score.attacks, score.weakest.to_string(), operator)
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
    let rows = evolution
        .records(search)
        .into_iter()
        .map(|(operator, record)| (operator, record.uses, record.evaluations, record.improvements));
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
