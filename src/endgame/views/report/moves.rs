//! The moves of two runs, in all.

use crate::endgame::runs::measures::Evidence;
use crate::harness::compare::Comparison;
use crate::harness::compare::text::wording::called;
use crate::harness::numbers::{counted, grouped};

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
