//! What the experience thinks of moves: those of one position by rank for `inspect --fen`, and those
//! that a search has tried for `solve --trace`.

use std::collections::HashMap;
use std::io::Write;

use crate::endgame::rules::{Position, Step};
use crate::endgame::runs::{Analysis, Attempt, JudgedMove, Judgement};
use crate::harness::console::table;
use crate::harness::numbers::or_missing;
use crate::harness::sheet::{guard, rounded};

pub(crate) const COLUMNS: [&str; 7] =
    ["rank", "move", "reply", "probability", "estimate", "table", "truth"];

/// The diagram, the position's own figures, and a row for each move.
pub(crate) fn ranking(position: Position, judgement: Judgement, moves: &[JudgedMove]) -> String {
    let rows = (1..).zip(moves).map(|(rank, judged)| cells(rank, judged).into());
    format!(
        "{}\n{}\n{}\n\n{}\nEstimate, table and truth count the white moves to mate, this one included.\n",
        position.diagram(),
        headline(position, judgement),
        verdict(judgement, moves),
        table(&COLUMNS, 3, rows),
    )
}

pub(super) fn headline(position: Position, Judgement { evaluation, truth }: Judgement) -> String {
    let remembered =
        evaluation.remembered.map(|moves| format!(", the table has a mate in {moves}"));
    let truth = match truth {
        Some(moves) => format!("the shortest mate takes {moves}"),
        None => "the shortest mate is not known on this board".to_owned(),
    };
    let (estimate, remembered) = (evaluation.estimate, remembered.unwrap_or_default());
    format!("{position}: the estimate is {estimate:.2} moves{remembered}; {truth}")
}

/// Whether the move that is ranked first is right, and if not, which would be.
pub(super) fn verdict(judgement: Judgement, moves: &[JudgedMove]) -> String {
    let Some(first) = moves.first() else { return String::new() };
    let is_best =
        |judged: &&JudgedMove| judged.truth().is_some() && judged.truth() == judgement.truth;
    let best = moves.iter().enumerate().find(|(_, judged)| is_best(judged));
    let remedy =
        best.map(|(at, best)| format!(" {}, ranked {}, mates soonest.", best.name, at + 1));
    let finding = match (first.truth(), judgement.truth) {
        _ if is_best(&first) => return format!("The first choice, {}, is right.", first.name),
        _ if first.estimate().is_infinite() => "is wrong: it draws".to_owned(),
        (Some(own), Some(shortest)) => format!("is wrong: it mates in {own}, not in {shortest}"),
        _ => "cannot be judged on this board".to_owned(),
    };
    format!("The first choice, {}, {finding}.{}", first.name, remedy.unwrap_or_default())
}

/// Under [`COLUMNS`].
pub(super) fn cells(rank: usize, judged: &JudgedMove) -> [String; 7] {
    let reply = match judged.step {
        Step::Continues(next) => format!("K{}", next.black_king().name(next.size())),
        end => end.name().replace('-', " "),
    };
    let estimate = Some(judged.estimate()).filter(|moves| moves.is_finite());
    let remembered = judged.after.and_then(|after| after.evaluation.remembered);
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

pub(crate) const TRACE_HEADER: &str = "problem,order,parent,move,outcome,position,\
                                 heuristic,model,table_mate_in,table_at_least,true_distance";

/// A row for each position that the search generated, in order.
pub(crate) fn write_trace(
    csv: &mut csv::Writer<impl Write>,
    attempt: &Attempt,
    analysis: &Analysis,
) -> csv::Result<()> {
    let mut first_rows = HashMap::from([(attempt.problem.position, 0)]);
    for (order, &(from, white)) in (1_u32..).zip(&attempt.solution.tries) {
        let Some(judged) = analysis.judge_move(from, white) else { continue };
        let parent = first_rows.get(&from).copied();
        let mut position = None;
        if let Step::Continues(next) = judged.step {
            first_rows.entry(next).or_insert(order);
            position = Some(next.to_string());
        }
        let evaluation = judged.after.map(|after| after.evaluation);
        let estimates = (
            evaluation.map(|evaluation| rounded(evaluation.heuristic.into())),
            evaluation.and_then(|evaluation| evaluation.model).map(|moves| rounded(moves.into())),
            evaluation.and_then(|evaluation| evaluation.remembered),
            evaluation.and_then(|evaluation| evaluation.at_least),
        );
        let (problem, distance) = (guard(&attempt.problem.name), judged.truth().map(|n| n - 1));
        let outcome = judged.step.name();
        csv.serialize((
            problem,
            order,
            parent,
            judged.name,
            outcome,
            position,
            estimates,
            distance,
        ))?;
    }
    Ok(())
}
