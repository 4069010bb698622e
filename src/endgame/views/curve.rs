//! The learning curve as a table.

use super::summary::totals;
use crate::endgame::runs::{EpochSummary, History, Set, Tally};
use crate::harness::console::table::table;
use crate::harness::numbers::{grouped, or_missing, percent};

/// A longer curve is thinned to about this many rows; `epochs.csv` has them all.
const MOST_ROWS: u32 = 30;

/// A row for each epoch with both sets of problems, and then the totals of the last.
pub(crate) fn curve(history: &History) -> String {
    let tests = history.problems(Set::Test);
    let mut header =
        vec!["\nepoch", "\nspent", "train\nmated", "\noptimal", "\nmoves", "\ngenerated"];
    if tests > 0 {
        header.extend(["test\nmated", "\noptimal", "\nmoves", "\ngenerated"]);
    }
    let epochs: Vec<_> = history.curve.chunks_exact(if tests > 0 { 2 } else { 1 }).collect();
    let Some(&last) = epochs.last() else { return String::new() };
    let stride = last[0].epoch.div_ceil(MOST_ROWS).max(1);

    let (mut rows, mut spent) = (Vec::new(), 0_u64);
    for sets in epochs {
        let EpochSummary { epoch, learning_generated, .. } = sets[0];
        spent = spent.saturating_add(learning_generated);
        if epoch <= 3 || epoch % stride == 0 || epoch == last[0].epoch {
            let mut row = vec![epoch.to_string(), grouped(spent)];
            row.extend(sets.iter().flat_map(|set| cells(&set.tally)));
            rows.push(row);
        }
    }

    let mut lines = vec![table(&header, 0, rows)];
    lines.extend(last.iter().map(|row| format!("{}: {}", row.set, totals(&row.tally))));
    if let seen @ 1.. = history.leaks_by(last[0].epoch) {
        let share = percent(seen, tests);
        lines.push(format!(
            "An older rooklab let training search through {share} of the test problems."
        ));
    }
    lines.join("\n") + "\n"
}

fn cells(tally: &Tally) -> [String; 4] {
    [
        percent(tally.solved, tally.problems),
        percent(tally.optimal, tally.measured),
        or_missing(tally.mean_moves().map(|moves| format!("{moves:.2}"))),
        format!("{:.1}", tally.mean_generated()),
    ]
}
