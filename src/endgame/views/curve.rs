//! The learning curve as a table.

use super::summary::totals;
use crate::endgame::runs::{EpochSummary, Set, TrainingJob};
use crate::harness::console::table::table;
use crate::harness::numbers::{grouped, or_missing, percent};

/// A longer curve is thinned to about this many rows; `epochs.csv` has them all.
const MOST_ROWS: u32 = 30;

/// A table for each set of problems, with the totals of its last epoch.
pub(crate) fn curve(job: &TrainingJob) -> String {
    let sections = [Set::Train, Set::Test].into_iter().filter_map(|set| section(set, job.curve()));
    let epoch = job.curve().iter().rfind(|row| row.set == Set::Test).map(|row| row.epoch);
    let seen =
        epoch.map(|epoch| job.count_seen_tests(epoch)).filter(|&seen| seen > 0).map(|seen| {
            let share = percent(seen as u32, job.problems(Set::Test).len() as u32);
            format!("Not all are unseen: training has searched through {share} of their starts.\n")
        });
    sections.collect::<Vec<_>>().join("\n") + &seen.unwrap_or_default()
}

fn section(set: Set, rows: &[EpochSummary]) -> Option<String> {
    let rows = rows.iter().filter(|row| row.set == set);
    let last = rows.clone().next_back()?;
    let stride = last.epoch.div_ceil(MOST_ROWS).max(1);
    let shown =
        rows.filter(|row| row.epoch <= 3 || row.epoch % stride == 0 || row.epoch == last.epoch);

    let header =
        ["epoch", "mated", "optimal", "mean moves", "mean generated", "spent on learning", "table"];
    let columns = if set == Set::Train { header.len() } else { header.len() - 2 };
    let cells = |row: &EpochSummary| {
        let cells = [
            row.epoch.to_string(),
            percent(row.tally.solved, row.tally.problems),
            percent(row.tally.optimal, row.tally.measured),
            or_missing(row.tally.mean_moves().map(|moves| format!("{moves:.2}"))),
            format!("{:.1}", row.tally.mean_generated()),
            grouped(row.learning_generated),
            grouped(row.table_size),
        ];
        cells.into_iter().take(columns).collect()
    };
    let table = table(&header[..columns], 0, shown.map(cells));
    Some(format!("{table}\n{set}: {}\n", totals(&last.tally)))
}
