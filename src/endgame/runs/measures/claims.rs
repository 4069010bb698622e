//! The shortest mate of each problem, and the claims that cannot be true.

use indexmap::IndexMap;
use itertools::Itertools;

use super::arm_results::ArmResults;
use super::results::Score;
use crate::endgame::{Rules, Tablebase};
use crate::harness::compare::text::wording::{called, some_of};
use crate::harness::numbers::{counted, grouped};

/// Of an arm's false claims, so many kinds are named, each with so many of its problems.
const MOST_NAMED: usize = 10;

/// Gives every score the shortest mate that any side knows, and turns each claim that cannot be
/// true into a failure. `shared` has each side's indices. Returns a warning for each such side.
pub(super) fn check(
    sides: &mut [ArmResults],
    shared: &[Vec<usize>],
    notes: &mut Vec<String>,
) -> Vec<String> {
    let shortest = shortest(sides, shared);
    let unknown = shortest.iter().filter(|moves| moves.is_none()).count() as u64;
    if unknown > 0 && sides.iter().any(|side| side.arm.runs.is_empty()) {
        let problems = counted(unknown, "problems");
        notes.push(format!(
            "The shortest mate is unknown for {problems}, so the moves in a CSV are taken on trust."
        ));
    }
    let mut warnings = Vec::new();
    for (side, indices) in sides.iter_mut().zip(shared) {
        let (mut false_claims, mut misstated) = (IndexMap::<String, Vec<usize>>::new(), Vec::new());
        for run in &mut side.scores {
            for (&index, &shortest) in indices.iter().zip(&shortest) {
                let score = &mut run[index];
                misstated.extend(
                    score.optimal_moves.filter(|&own| Some(own) != shortest).map(|_| index),
                );
                score.optimal_moves = shortest;
                if let Some(claim) = impossibility(score) {
                    false_claims.entry(claim).or_default().push(index);
                    (score.moves, score.charged) = (None, score.budget);
                }
            }
        }
        let named = |indices: &[usize]| {
            let names =
                indices.iter().unique().map(|&index| side.results.problems[index].name.to_string());
            some_of(&names.collect_vec(), MOST_NAMED)
        };
        let arm = called(&side.arm);
        if !misstated.is_empty() {
            notes.push(format!("{arm} misstates the shortest mate of {}.", named(&misstated)));
        }
        if !false_claims.is_empty() {
            let count =
                counted(false_claims.values().map(Vec::len).sum::<usize>() as u64, "results");
            let kinds =
                false_claims.iter().map(|(claim, indices)| format!("{claim} ({})", named(indices)));
            let kinds = some_of(&kinds.collect_vec(), MOST_NAMED);
            warnings.push(format!(
                "{arm} has {count} that cannot be true, each counted as a failure: {kinds}."
            ));
        }
    }
    warnings
}

/// For each shared problem: that of the tablebase, or else the least that a side states.
fn shortest(sides: &[ArmResults], shared: &[Vec<usize>]) -> Vec<Option<u32>> {
    // Runs have their figures from the tablebase, which takes seconds on a large board.
    let has_csv = sides.iter().any(|side| side.arm.runs.is_empty());
    let defender = sides.iter().find_map(|side| side.results.defender);
    let origin = sides.iter().find_map(|side| side.results.origin);
    let of = |problem: usize| {
        let own = || sides.iter().zip(shared).map(|(side, indices)| (side, indices[problem]));
        let exact = || {
            let mut sized = own().filter(|(side, _)| has_csv && !side.results.sizes.is_empty());
            let position = sized.find_map(|(side, index)| side.results.problems[index].position)?;
            let rules = Rules::new(position.size()).with_defender(defender?).with_origin(origin?);
            Tablebase::shared(rules)?.mate_in(position)
        };
        let stated = own().flat_map(|(side, index)| {
            side.scores.iter().filter_map(move |run| run[index].optimal_moves)
        });
        exact().or_else(|| stated.min())
    };
    (0..shared[0].len()).map(of).collect()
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
