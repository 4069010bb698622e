//! From the rows of the endgame to their comparisons.

use std::rc::Rc;

use super::claims;
use super::evidence::Evidence;
use super::join::{self, Group};
use super::results::{Results, Score};
use super::run::{RunResults, spending};
use crate::endgame::runs::Set;
use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::text::wording::{called, named};
use crate::harness::compare::{Arm, Comparison, Fact, Notes};
use crate::harness::numbers::{counted, share, time};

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
    let groups = join::groups(arms, notes)?;
    let comparison = |mut group: Group| {
        let rules = group.runs[0][0].results.rules();
        let mut scores = group.runs.iter().flatten().flat_map(|run| &run.results.scores);
        let lacks_shortest = scores.any(|score| score.optimal_moves.is_none());
        caveats(&group, notes);
        claims::check(&mut group, notes);
        let evidence = Evidence { problems: group.problems, runs: group.runs };
        notes.details.extend(evidence.narrowing(&group.arms));
        if let unrated @ 1.. = evidence.unrated() as u64 {
            let problems = counted(unrated, "problems");
            let note =
                format!("The shortest mate of {problems} is unknown, and so is the quality.");
            notes.warn(note);
        }
        let comparison = evidence.comparison(group.arms, rules, lacks_shortest);
        (Comparison { mismatch: group.mismatch, ..comparison }, evidence)
    };
    Ok(groups.into_iter().map(comparison).collect())
}

/// Fills in what only the results tell of an arm.
fn describe(arm: &mut Arm, runs: &[RunResults]) {
    arm.round = runs.iter().filter_map(|run| run.results.part.0).max();
    arm.set = runs[0].results.part.1;
    for (run, RunResults { curve, .. }) in arm.runs.iter_mut().zip(runs) {
        run.spent = spending(curve).last().map_or(0, |(spent, _)| spent);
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
