//! What the experience thinks of moves: those of one position by rank for `inspect --fen`, and those
//! that a search has tried for `solve --trace`.

use std::collections::HashMap;
use std::fmt;
use std::io::Write;

use crate::endgame::rules::{Defender, Origin, Position, Rules, Step};
use crate::endgame::runs::{Analysis, Attempt, JudgedMove, Judgement};
use crate::harness::console::table;
use crate::harness::numbers::or_missing;
use crate::harness::sheet::{guard, rounded};

pub(crate) const COLUMNS: [&str; 7] =
    ["rank", "move", "reply", "probability", "estimate", "table", "truth"];

/// What [`COLUMNS`] hold.
pub(super) const LEGEND: &str = "Estimate, table and truth count the white moves to mate, this one \
    included: as the agent expects, as its table remembers, and at the fewest. The reply is \
    Black's, and the probability is the policy's. A question mark stands for an unknown truth.";
const LEGEND_COLUMNS: usize = 90;

/// One position as the experience sees it. It displays as a diagram and a row for each move.
pub(crate) struct Ranking<'a> {
    pub rules: Rules,
    pub position: Position,
    pub judgement: Judgement,
    pub moves: &'a [JudgedMove],
}

impl fmt::Display for Ranking<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = (1..).zip(self.moves).map(|(rank, judged)| cells(rank, judged).into());
        writeln!(f, "{}", self.position.diagram())?;
        writeln!(f, "{}\n{}\n{}\n", self.headline(), self.figures(), self.verdict())?;
        writeln!(f, "{}\n{}", table(&COLUMNS, 3, rows), textwrap::fill(LEGEND, LEGEND_COLUMNS))
    }
}

impl Ranking<'_> {
    /// The position, and the rules that Black's replies and all the figures depend on.
    pub(super) fn headline(&self) -> String {
        let Rules { defender, origin, .. } = self.rules;
        let headline = format!("{} against the {defender} defender", self.position);
        if defender == Defender::Scripted && origin != Origin::default() {
            format!("{headline}, with the origin {origin}")
        } else {
            headline
        }
    }

    /// The position's own moves to mate.
    pub(super) fn figures(&self) -> String {
        let evaluation = self.judgement.evaluation;
        let remembered =
            evaluation.remembered.map(|moves| format!(", the table has a mate in {moves}"));
        let truth = match self.shortest() {
            Some(moves) => format!("the shortest mate takes {moves}"),
            None => "the shortest mate is not known on this board".to_owned(),
        };
        let (estimate, remembered) = (evaluation.estimate, remembered.unwrap_or_default());
        format!("The estimate is {estimate:.2} white moves{remembered}; {truth}.")
    }

    /// Whether the move that is ranked first is right, and if not, which would be.
    pub(super) fn verdict(&self) -> String {
        let Some(first) = self.moves.first() else { return String::new() };
        let best = self.moves.iter().enumerate().find(|(_, judged)| self.is_best(judged));
        let remedy =
            best.map(|(at, best)| format!(" {}, ranked {}, mates soonest.", best.name, at + 1));
        let finding = match (first.truth(), self.shortest()) {
            _ if self.is_best(first) => {
                return format!("The first choice, {}, is right.", first.name);
            }
            _ if first.estimate().is_infinite() => "is wrong: it draws".to_owned(),
            (Some(own), Some(shortest)) => {
                format!("is wrong: it mates in {own}, not in {shortest}")
            }
            (None, Some(shortest)) => format!("is wrong: it does not mate in {shortest}"),
            (_, None) => "cannot be judged on this board".to_owned(),
        };
        format!("The first choice, {}, {finding}.{}", first.name, remedy.unwrap_or_default())
    }

    /// The shortest mate, if it is known. A mate in one is known without a tablebase.
    pub(super) fn shortest(&self) -> Option<u32> {
        let mates_at_once = self.moves.iter().any(|judged| judged.step == Step::Mate);
        self.judgement.truth.or(mates_at_once.then_some(1))
    }

    pub(super) fn is_best(&self, judged: &JudgedMove) -> bool {
        judged.truth().is_some() && judged.truth() == self.shortest()
    }
}

/// Under [`COLUMNS`].
pub(super) fn cells(rank: usize, judged: &JudgedMove) -> [String; 7] {
    let reply = match judged.step {
        Step::Continues(next) => format!("K{}", next.black_king().name(next.size())),
        end => end.name().replace('-', " "),
    };
    let estimate = Some(judged.estimate()).filter(|moves| moves.is_finite());
    let remembered = judged.after.and_then(|after| after.evaluation.remembered);
    let truth = match judged.truth() {
        Some(moves) => moves.to_string(),
        None if estimate.is_none() => "draw".to_owned(),
        None => "?".to_owned(),
    };
    [
        rank.to_string(),
        judged.name.clone(),
        reply,
        or_missing(judged.probability.map(|probability| format!("{:.1}%", 100.0 * probability))),
        or_missing(estimate.map(|moves| format!("{moves:.2}"))),
        or_missing(remembered.map(|rest| rest + 1)),
        truth,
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
