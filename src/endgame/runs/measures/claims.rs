//! The shortest mate of each problem, and the claims that cannot be true.

use indexmap::IndexMap;
use itertools::{Itertools, izip};

use super::join::Group;
use super::results::{Results, Score};
use crate::endgame::{Rules, Tablebase};
use crate::harness::compare::Notes;
use crate::harness::compare::text::wording::called;
use crate::harness::numbers::{counted, grouped, some_of};

/// Of an arm's false claims, so many kinds are named, each with so many of its problems.
const MOST_NAMED: usize = 10;

/// Gives every score the shortest mate that is known, turns each claim that cannot be true into
/// a failure, and charges all failures alike.
pub(super) fn check(group: &mut Group, notes: &mut Notes) {
    let shortest = shortest(group);
    for (arm, runs) in group.arms.iter().zip(&mut group.runs) {
        let (mut false_claims, mut misstated) = (IndexMap::<String, Vec<usize>>::new(), Vec::new());
        for run in &mut *runs {
            for (index, score, &shortest) in izip!(0.., &mut run.results.scores, &shortest) {
                let is_misstated = score.optimal_moves.is_some() && score.optimal_moves != shortest;
                misstated.extend(is_misstated.then_some(index));
                score.optimal_moves = shortest;
                if let Some(claim) = impossibility(score) {
                    false_claims.entry(claim).or_default().push(index);
                    (score.moves, score.charged) = (None, score.budget);
                }
            }
        }
        let named = |indices: &[usize]| {
            let problems = &runs[0].results.problems;
            some_of(indices.iter().unique().map(|&index| &problems[index].name), MOST_NAMED)
        };
        let arm = called(arm);
        if !misstated.is_empty() {
            notes
                .details
                .push(format!("{arm} misstates the shortest mate of {}.", named(&misstated)));
        }
        if !false_claims.is_empty() {
            let count =
                counted(false_claims.values().map(Vec::len).sum::<usize>() as u64, "results");
            let kinds =
                false_claims.iter().map(|(claim, indices)| format!("{claim} ({})", named(indices)));
            notes.warn(format!(
                "{arm} has {count} that cannot be true. Such a result is a failure."
            ));
            notes.details.push(format!("{arm} claims {}.", some_of(kinds, MOST_NAMED)));
        }
    }
    for (problem, shortest) in shortest.iter().enumerate() {
        let runs = group.runs.iter_mut().flatten();
        let scores = runs.map(|run| &mut run.results.scores[problem]).collect_vec();
        let best = shortest.or_else(|| scores.iter().filter_map(|score| score.moves).min());
        // A small budget must not make a failure cheap.
        let failures = scores.iter().filter(|score| score.moves.is_none());
        let budgets = scores.iter().map(|score| score.budget);
        let largest = budgets.chain(failures.map(|score| score.charged)).max().flatten();
        for score in scores {
            score.best_moves = best.unwrap_or(0);
            if score.moves.is_none() && score.charged.is_some() {
                score.charged = largest;
            }
        }
    }
}

/// For each problem: that of the tablebase, or else the least that a run states. What a CSV without
/// positions states counts only if no other row knows better.
fn shortest(group: &Group) -> Vec<Option<u32>> {
    let all = || group.runs.iter().flatten().map(|run| &run.results);
    // Runs have their figures from the tablebase, which takes seconds on a large board.
    let has_csv = group.arms.iter().any(|arm| arm.runs.is_empty());
    let (defender, origin) = (all().find_map(|own| own.defender), all().find_map(|own| own.origin));
    let of = |problem: usize| {
        let exact = || {
            let mut sized = all().filter(|own| has_csv && !own.sizes.is_empty());
            let position = sized.find_map(|own| own.problems[problem].position)?;
            let rules = Rules::new(position.size()).with_defender(defender?).with_origin(origin?);
            Tablebase::shared(rules)?.mate_in(position)
        };
        let stated = all().filter_map(|own| Some((own, own.scores[problem].optimal_moves?)));
        let is_bare = |own: &Results| !own.is_checked && own.problems[problem].position.is_none();
        exact().or_else(|| Some(stated.map(|(own, moves)| (is_bare(own), moves)).min()?.1))
    };
    (0..group.problems.len()).map(of).collect()
}

fn impossibility(score: &Score) -> Option<String> {
    match *score {
        Score { moves: Some(moves), optimal_moves: Some(shortest), .. } if moves < shortest => {
            Some(format!("a mate in {moves} where the shortest is {shortest}"))
        }
        Score { moves: Some(moves), generated: Some(generated), .. } if generated < moves => {
            Some("a mate with fewer positions than moves".to_owned())
        }
        Score { generated: Some(generated), budget: Some(budget), .. } if generated > budget => {
            Some(format!("more positions than the budget of {}", grouped(budget)))
        }
        _ => None,
    }
}
