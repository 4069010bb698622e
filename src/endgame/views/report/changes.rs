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
        for change in evidence.largest_changes(index, each) {
            let sides: [MeanScore; 2] = [change.before, change.after];
            let moves = sides.map(|side| side.moves.map_or_else(|| "no mate".to_owned(), brief));
            let effort = sides.map(|side| or_missing(side.effort.map(brief)));
            let problem = change.problem.to_owned();
            rows.push(vec![arm.label.clone(), problem, moves.join(" → "), effort.join(" → ")]);
        }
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
    let (mut mated, mut longer, mut shorter, mut sums) = (0_u64, 0, 0, [0, 0]);
    for (before, after) in before.results.scores.iter().zip(&after.results.scores) {
        let (Some(before), Some(after)) = (before.moves, after.moves) else { continue };
        mated += 1;
        longer += u64::from(after > before);
        shorter += u64::from(after < before);
        sums = [sums[0] + u64::from(before), sums[1] + u64::from(after)];
    }
    let how = match (longer, shorter) {
        (0, 0) => return None,
        (_, 0) => format!("longer on {longer}"),
        (0, _) => format!("shorter on {shorter}"),
        _ => format!("longer on {longer} and shorter on {shorter}"),
    };
    Some(format!(
        "The mates of {} are {how} of the {} that both mated: {} against {}.",
        called(&comparison.arms[other]),
        counted(mated, "problems"),
        counted(sums[1], "moves"),
        grouped(sums[0])
    ))
}
