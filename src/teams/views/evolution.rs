//! What an evolution has found, as text.

use itertools::Itertools;

use super::board::{diagram, score};
use crate::harness::console::table::table;
use crate::harness::numbers::{counted, grouped};
use crate::teams::optimisers::AnyOperator;
use crate::teams::{Board, Evolution, OperatorRecord, Score};

/// A longer front is thinned to about this many rows; `front.csv` has them all.
const MOST_ROWS: usize = 40;

/// The operators' records, the front, and the best peaceful board.
pub(crate) fn results(evolution: &Evolution) -> String {
    let best = evolution.best_peaceful().map_or_else(
        || "No board without an attack has been found.\n".to_owned(),
        |board| {
            format!("Best board without an attack: {}\n{}", score(board.score()), diagram(board))
        },
    );
    let operators = evolution.records().next().map(|_| operators(evolution));
    operators.into_iter().chain([front(evolution), totals(evolution), best]).join("\n")
}

fn operators(evolution: &Evolution) -> String {
    let row = |(operator, record): (AnyOperator, OperatorRecord)| {
        vec![
            operator.to_string(),
            grouped(record.uses),
            grouped(record.evaluations),
            grouped(record.improvements),
        ]
    };
    table(
        &["operator", "uses", "evaluations", "improved the front"],
        1,
        evolution.records().map(row),
    )
}

fn front(evolution: &Evolution) -> String {
    let size = evolution.front().len();
    let stride = size.div_ceil(MOST_ROWS).max(1);
    let shown = evolution.front().enumerate().filter(|(at, _)| at % stride == 0 || at + 1 == size);
    let row = |(_, (score, board)): (_, (Score, &Board))| {
        vec![score.attacks.to_string(), score.weakest.to_string(), board.value().to_string()]
    };
    let table = table(&["attacks", "weakest", "board value"], 0, shown.map(row));
    if stride == 1 {
        table
    } else {
        format!("{table}(This table shows one point in {stride}; front.csv has them all.)\n")
    }
}

fn totals(evolution: &Evolution) -> String {
    let generation = evolution.generation();
    format!(
        "{} on the front, hypervolume {} up to ({} attacks, value 0)\n{}, {} of them incremental\n",
        counted(generation.front_size as u64, "points"),
        generation.hypervolume,
        evolution.settings().reference_attacks(),
        counted(generation.evaluations, "evaluations"),
        grouped(generation.incremental),
    )
}
