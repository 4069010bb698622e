//! How two rows differ problem by problem, for the details of a comparison.

use crate::endgame::runs::measures::{Evidence, MeanScore};
use crate::harness::compare::text::document::Table;
use crate::harness::compare::text::wording::called;
use crate::harness::compare::{Comparison, Plotted};
use crate::harness::numbers::{amount, counted, grouped, or_missing};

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

/// How often the mates of `other` are longer and shorter, if each side is one run and they differ.
pub(super) fn remark(
    comparison: &Comparison,
    evidence: &Evidence,
    [first, other]: [usize; 2],
) -> Option<String> {
    let ([before], [after]) = (&evidence.runs[first][..], &evidence.runs[other][..]) else {
        return None;
    };
    let (before, after) = (&before.results.scores, &after.results.scores);
    let pairs =
        || before.iter().zip(after).filter_map(|(before, after)| before.moves.zip(after.moves));
    let longer = pairs().filter(|(before, after)| after > before).count();
    let shorter = pairs().filter(|(before, after)| after < before).count();
    let how = match (longer, shorter) {
        (0, 0) => return None,
        (_, 0) => format!("longer on {longer}"),
        (0, _) => format!("shorter on {shorter}"),
        _ => format!("longer on {longer} and shorter on {shorter}"),
    };
    let (before, after) =
        pairs().fold((0, 0), |sums, (a, b)| (sums.0 + u64::from(a), sums.1 + u64::from(b)));
    Some(format!(
        "The mates of {} are {how} of the {} that both mated: {} against {}.",
        called(&comparison.arms[other]),
        counted(pairs().count() as u64, "problems"),
        counted(after, "moves"),
        grouped(before)
    ))
}
