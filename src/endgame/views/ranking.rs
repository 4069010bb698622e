//! The legal moves of one position as the experience ranks them, for `inspect --fen`.

use super::trace::outcome;
use crate::endgame::runs::{JudgedMove, Judgement};
use crate::endgame::{Position, Step};
use crate::harness::console::table::table;
use crate::harness::numbers::or_missing;

pub(crate) const COLUMNS: [&str; 7] =
    ["rank", "move", "reply", "probability", "estimate", "table", "truth"];

/// The diagram, the position's own figures, and a row for each move.
pub(crate) fn text(position: Position, judgement: Judgement, moves: &[JudgedMove]) -> String {
    let rows = (1..).zip(moves).map(|(rank, judged)| cells(rank, judged).into());
    format!(
        "{}\n{}\n\n{}\nEstimate, table and truth count the white moves to mate, this one included.\n",
        position.diagram(),
        headline(position, judgement),
        table(&COLUMNS, 3, rows),
    )
}

pub(super) fn headline(position: Position, Judgement { opinion, truth }: Judgement) -> String {
    let remembered = opinion.remembered.map(|moves| format!(", the table has a mate in {moves}"));
    let truth = match truth {
        Some(moves) => format!("the shortest mate takes {moves}"),
        None => "the shortest mate is not known on this board".to_owned(),
    };
    let (estimate, remembered) = (opinion.estimate, remembered.unwrap_or_default());
    format!("{position}: the estimate is {estimate:.2} moves{remembered}; {truth}")
}

/// Under [`COLUMNS`].
pub(super) fn cells(rank: usize, judged: &JudgedMove) -> [String; 7] {
    let reply = match judged.step {
        Step::Continues(next) => format!("K{}", next.black_king().name(next.size())),
        end => outcome(end).replace('-', " "),
    };
    let estimate = Some(judged.estimate()).filter(|moves| moves.is_finite());
    let remembered = judged.after.and_then(|after| after.opinion.remembered);
    [
        rank.to_string(),
        judged.name.clone(),
        reply,
        or_missing(judged.probability.map(|probability| format!("{:.1}%", 100.0 * probability))),
        or_missing(estimate.map(|moves| format!("{moves:.2}"))),
        or_missing(remembered.map(|rest| rest + 1)),
        if estimate.is_some() { or_missing(judged.truth()) } else { "draw".to_owned() },
    ]
}
