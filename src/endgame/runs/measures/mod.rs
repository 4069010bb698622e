//! Comparing in the endgame. The scores of each run are read and joined into one table by arm, seed and
//! problem. Claims that cannot be true then become failures, and the measures are taken.

mod evidence;
mod games;
mod join;
mod lines;
mod results;
mod run;

use std::rc::Rc;

use indexmap::IndexMap;
use itertools::{Itertools, izip};

use self::join::Group;
use self::results::Results;
use super::Set;
use crate::endgame::rules::{Rules, Tablebase};
use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Arm, Comparison, Fact, Notes, called, named};
use crate::harness::numbers::{counted, grouped, share, some_of, time};

pub(crate) use evidence::{Evidence, MeanScore};
pub(crate) use games::Games;
pub(crate) use results::Score;
pub(crate) use run::{Logged, RunResults, spending};

const LEARNING: Fact = ("learning", "the time of one seed's epochs, without inherited ones");
const SOLVING: Fact = ("solving", "the time of one seed's searches on these problems, added up");

/// Sorts the arms into comparisons.
pub(crate) fn compare(
    mut arms: Vec<(Arm, Vec<RunResults>)>,
    notes: &mut Notes,
) -> Result<Vec<(Comparison, Evidence)>, Error> {
    join::choose_sets(&mut arms);
    let mut last = Rc::default();
    for (arm, runs) in &mut arms {
        for run in &mut *runs {
            notes.warnings.extend(run.note.take());
            // Seeds share their problems, so only one copy of those is kept.
            if run.results.problems != last {
                last = Rc::clone(&run.results.problems);
            }
            run.results.problems = Rc::clone(&last);
        }
        describe(arm, runs);
    }
    Ok(join::groups(arms, notes)?.into_iter().map(|group| measure(group, notes)).collect())
}

fn measure(mut group: Group, notes: &mut Notes) -> (Comparison, Evidence) {
    let rules = group.runs[0][0].results.rules();
    let mut scores = group.runs.iter().flatten().flat_map(|run| &run.results.scores);
    let lacks_shortest = scores.any(|score| score.optimal_moves.is_none());
    caveats(&group, notes);
    let shortest = shortest(&group);
    check_claims(&mut group, &shortest, notes);
    equalise(&mut group, &shortest);
    let evidence = Evidence { problems: group.problems, runs: group.runs };
    notes.details.extend(evidence.narrowing(&group.arms));
    if let unrated @ 1.. = evidence.unrated() as u64 {
        let problems = counted(unrated, "problems");
        let note = format!("The shortest mate of {problems} is unknown, and so is the quality.");
        notes.warn(note);
    }
    let comparison = evidence.comparison(group.arms, rules, lacks_shortest);
    (Comparison { mismatch: group.mismatch, ..comparison }, evidence)
}

/// Fills in what only the results tell of an arm.
fn describe(arm: &mut Arm, runs: &[RunResults]) {
    arm.round = runs.iter().filter_map(|run| run.results.part.0).max();
    arm.set = runs[0].results.part.1;
    for (run, RunResults { curve, .. }) in arm.runs.iter_mut().zip(runs) {
        run.spent = spending(curve).last().map_or(0, |(spent, _)| spent);
        let first = spending(curve).take_while(|(_, row)| row.epoch <= 1).last();
        run.first_step = first.map_or(0, |(spent, _)| spent);
    }
    let learning = |run: &RunResults| {
        let rows = run.curve.iter().filter(|row| row.set == Set::Train && row.epoch > 0);
        rows.map(|row| row.time_us).reduce(u64::saturating_add)
    };
    let mean_time = |of: &dyn Fn(&RunResults) -> Option<u64>| {
        let seconds = mean(runs.iter().filter_map(of).map(|time_us| time_us as f64 / 1e6));
        seconds.is_finite().then(|| time(seconds))
    };
    arm.facts =
        vec![(LEARNING, mean_time(&learning)), (SOLVING, mean_time(&|run| run.results.time_us))];
    if runs.iter().flat_map(|run| &run.results.scores).all(|score| score.is_error) {
        arm.failure = Some("failed".to_owned());
    }
}

fn caveats(group: &Group, notes: &mut Notes) {
    let arms = || group.arms.iter().zip(&group.runs);
    let having = |is_such: fn(&Results) -> bool| {
        let unchecked = arms().filter(|(_, runs)| !runs[0].results.is_checked);
        named(unchecked.filter(|(_, runs)| is_such(&runs[0].results)).map(|(arm, _)| arm))
    };
    notes.warnings.extend(having(|own| !own.has_positions()).map(|names| {
        format!("Without positions, the mates of {names} are unchecked against the rules.")
    }));
    let lacks_rules =
        |own: &Results| own.defender.zip(own.origin).is_none() || own.sizes.is_empty();
    notes.details.extend(having(lacks_rules).map(|names| {
        format!("The size, defender or origin of {names} is not given, and may differ.")
    }));
    let (shared, most) = (group.problems.len(), group.most);
    if shared < most {
        let shared = counted(shared as u64, "problems");
        notes.warn(format!("Only the {shared} that all rows have count; one has {most}."));
    }
    for (arm, runs) in arms() {
        let scores = || runs.iter().flat_map(|run| &run.results.scores);
        let mut count = |what: &str, is_such: fn(&&Score) -> bool| {
            if let count @ 1.. = scores().filter(is_such).count() as u64 {
                let (arm, count) = (called(arm), counted(count, "attempts"));
                notes.warn(format!("The solver of {arm} {what} in {count}, each a failure."));
            }
        };
        count("broke down", |score| score.is_error);
        count("had a timeout", |score| score.is_timeout);
        if let leaked @ f64::MIN_POSITIVE.. = mean(runs.iter().map(|run| run.leaked)) {
            let (arm, leaked) = (called(arm), share(leaked));
            notes.warn(format!(
                "In training, {arm} searched through {leaked} of its test problems; train it anew."
            ));
        }
    }
    let trained = group.arms.iter().filter(|arm| arm.set == Some(Set::Train) && !arm.is_start);
    notes.warnings.extend(
        named(trained).map(|names| format!("These problems are from the training set of {names}.")),
    );
}

/// Of an arm's false claims, so many kinds are named, each with so many of its problems.
const MOST_NAMED: usize = 10;

/// Gives every score the `shortest` mate, and turns each claim that cannot be true into a failure.
fn check_claims(group: &mut Group, shortest: &[Option<u32>], notes: &mut Notes) {
    for (arm, runs) in group.arms.iter().zip(&mut group.runs) {
        let (mut false_claims, mut misstated) = (IndexMap::<String, Vec<usize>>::new(), Vec::new());
        for run in &mut *runs {
            for (index, score, &shortest) in izip!(0.., &mut run.results.scores, shortest) {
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
}

/// Measures all runs against the same best mate, and charges their failures the same budget.
fn equalise(group: &mut Group, shortest: &[Option<u32>]) {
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
        Score { is_refuted: true, .. } => Some("a mate that its line does not play".to_owned()),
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
