//! The rows of `solve --trace`: each position that a search generated, in order.

use std::collections::HashMap;
use std::io::Write;

use crate::endgame::Step;
use crate::endgame::runs::{Analysis, Attempt};
use crate::harness::cells::{guard, rounded};

pub(crate) const HEADER: &str = "problem,order,parent,move,outcome,position,\
                                 heuristic,model,table_mate_in,table_at_least,true_distance";

pub(crate) fn write_rows(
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
