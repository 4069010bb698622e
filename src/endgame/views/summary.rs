//! The table that ends the output of `solve`.

use std::fmt;

use crate::endgame::runs::{Attempt, Tally};
use crate::harness::console::table::table;
use crate::harness::numbers::{counted, grouped, or_missing};

/// Nobody reads a longer table, and its rows would have to stay in memory.
const MOST_ROWS: usize = 1000;

/// A row for each of the first attempts, and the totals of all.
#[derive(Default)]
pub(crate) struct Summary {
    rows: Vec<Vec<String>>,
    tally: Tally,
    is_answer_key: bool,
}

impl Summary {
    pub(crate) fn add(&mut self, attempt: &Attempt) {
        self.tally.add(attempt);
        self.is_answer_key = attempt.generated().is_none();
        if self.rows.len() < MOST_ROWS {
            self.rows.push(vec![
                attempt.problem.name.clone(),
                attempt.solution.outcome.to_string(),
                or_missing(attempt.solution.moves()),
                or_missing(attempt.optimal_moves),
                or_missing(attempt.generated().map(grouped)),
            ]);
        }
    }

    pub(super) fn totals(&self) -> String {
        if self.is_answer_key {
            format!("{}, with no search", mates(&self.tally))
        } else {
            totals(&self.tally)
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = ["problem", "outcome", "moves", "shortest", "generated"];
        f.write_str(&table(&header, 2, self.rows.iter().cloned()))?;
        if let unlisted @ 1.. = u64::from(self.tally.problems) - self.rows.len() as u64 {
            writeln!(f, "… and {} more; --csv writes them all", grouped(unlisted))?;
        }
        writeln!(f, "\n{}", self.totals())
    }
}

/// The sums of a tally as a sentence.
pub(super) fn totals(tally: &Tally) -> String {
    format!("{}, {} generated", mates(tally), counted(tally.generated, "positions"))
}

fn mates(tally: &Tally) -> String {
    let optimal = if tally.measured > 0 {
        format!(", {} optimally", grouped(tally.optimal))
    } else {
        String::new()
    };
    format!(
        "{} of {} mated{optimal}: {}",
        grouped(tally.solved),
        grouped(tally.problems),
        counted(tally.moves, "moves"),
    )
}
