//! The table of the problems that changed most.

use crate::endgame::runs::measures::{Evidence, MeanScore};
use crate::harness::compare::text::document::Table;
use crate::harness::compare::{Comparison, Plotted};
use crate::harness::numbers::{amount, or_missing};

/// The changed problems that are listed for one arm, and about that many for all together.
const MOST_CHANGES: usize = 5;

pub(super) fn table(comparison: &Comparison, evidence: &Evidence) -> Option<Table> {
    let (arms, plotted) = (&comparison.arms, comparison.plotted());
    let each = MOST_CHANGES.div_ceil(plotted.len().max(2) - 1);
    let mut rows = Vec::new();
    for &Plotted { index, arm, .. } in plotted.iter().filter(|own| own.index > 0) {
        rows.extend(evidence.largest_changes(index, each).iter().map(|change| {
            let both = |show: fn(MeanScore) -> String| {
                format!("{} → {}", show(change.before), show(change.after))
            };
            vec![
                arm.label.clone(),
                change.problem.to_owned(),
                both(|score| score.moves.map_or_else(|| "no mate".to_owned(), brief)),
                both(|score| or_missing(score.effort.map(brief))),
            ]
        }));
    }
    (!rows.is_empty()).then(|| Table {
        caption: format!("The problems that changed most from {}", arms[0].label),
        header: vec!["run", "problem", "moves", "effort"],
        text_columns: 2,
        rows,
        key: Vec::new(),
    })
}

/// A mean of counts, which is often a whole number.
fn brief(mean: f64) -> String {
    if mean < 1000.0 { ((mean * 10.0).round() / 10.0).to_string() } else { amount(mean) }
}
