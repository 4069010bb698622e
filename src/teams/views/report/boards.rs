//! The boards at the two ends of each arm's fronts.

use std::cmp::Reverse;

use itertools::Itertools;

use super::latest::when;
use crate::harness::compare::Plotted;
use crate::harness::compare::text::wording::{called, listed};
use crate::harness::plot::{Gallery, Picture};
use crate::teams::runs::measures::Evidence;
use crate::teams::views::svg::board_svg;

/// Boards are shown until they have this many squares in all, which keeps the page small.
const MOST_SQUARES: usize = 10_000;

/// The first of `plotted` are served first.
pub(super) fn gallery(plotted: &[Plotted], evidence: &Evidence) -> Gallery {
    let (mut pictures, mut squares, mut left_out) = (Vec::new(), 0, Vec::new());
    for own in plotted {
        let boards = evidence.representatives(own.index).flat_map(|run| &run.latest.boards);
        let all = boards.map(|board| (board.score(), board));
        let calmest = all.clone().max_by_key(|(score, _)| (Reverse(score.attacks), score.weakest));
        let strongest = all.max_by_key(|(score, _)| (score.weakest, Reverse(score.attacks)));
        for (name, what, end) in [
            ("calmest", "the best with the fewest attacks", calmest),
            ("strongest", "the strongest weakest team", strongest.filter(|_| strongest != calmest)),
        ] {
            let Some((_, board)) = end else { continue };
            squares += board.size().pow(2);
            if squares > MOST_SQUARES {
                left_out.push(called(own.arm));
                continue;
            }
            let (name, caption) =
                (format!("{name}-{}", own.index + 1), format!("{}: {what}.", own.arm.label));
            pictures.push(Picture::new(&name, board_svg(board).into_string(), caption));
        }
    }
    let omission = (!left_out.is_empty()).then(|| {
        let arms = listed(left_out.into_iter().dedup());
        format!(
            " To keep the page small, boards of {arms} are left out; each run's front.csv has them."
        )
    });
    let when = when(plotted.iter().flat_map(|own| evidence.representatives(own.index)));
    Gallery {
        heading: "Best boards",
        introduction: format!("{when}{}", omission.unwrap_or_default()),
        pictures,
    }
}
