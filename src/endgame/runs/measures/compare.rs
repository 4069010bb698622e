//! From the rows of the endgame to their comparisons.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::claims;
use super::evidence::Evidence;
use super::join::{self, Group};
use super::results::Results;
use super::run::{RunResults, spending};
use crate::endgame::runs::Set;
use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::text::wording::{called, named};
use crate::harness::compare::{Arm, Comparison, Fact, LoadedRun, Loader, Notes};
use crate::harness::numbers::{counted, share, time};

const LEARNING: Fact = ("learning", "the time of one seed's epochs, without inherited ones");
const SOLVING: Fact = ("solving", "the time of one seed's searches on these problems, added up");
const SEEN: Fact = ("seen", "the share of the test problems that training had searched through");

/// Reads the arms, and sorts them into comparisons.
pub(crate) fn compare(mut loader: Loader) -> Result<Vec<(Comparison, Evidence)>, Error> {
    let groups = join::groups(read(&mut loader)?, loader.notes)?;
    let comparison = |mut group: Group| {
        let rules = group.runs[0][0].results.rules();
        let mut scores = group.runs.iter().flatten().flat_map(|run| &run.results.scores);
        let lacks_shortest = scores.any(|score| score.optimal_moves.is_none());
        caveats(&group, loader.notes);
        claims::check(&mut group, loader.notes);
        let evidence = Evidence { problems: group.problems, runs: group.runs };
        loader.notes.details.extend(evidence.narrowing(&group.arms));
        let comparison = evidence.comparison(group.arms, rules, lacks_shortest);
        (Comparison { mismatch: group.mismatch, ..comparison }, evidence)
    };
    Ok(groups.into_iter().map(comparison).collect())
}

fn read(loader: &mut Loader) -> Result<Vec<(Arm, Vec<RunResults>)>, Error> {
    let mut last = Rc::default();
    let read_run = |run: &LoadedRun<_>| {
        let mut run = RunResults::read(run)?;
        // Seeds share their problems, so only one copy of those is kept.
        if run.results.problems != last {
            last = run.results.problems;
        }
        run.results.problems = Rc::clone(&last);
        Ok(run)
    };
    let mut arms = loader.arms_and_csvs(read_run, |text, focus, file| {
        let seeds = match file {
            Some(file) => [(None, Results::of_marks(text, file)?)].into(),
            None => Results::of_csv(text, focus)?,
        };
        let run = |(seed, results)| (seed, RunResults { results, ..RunResults::default() });
        Ok(seeds.into_iter().map(run).collect())
    })?;
    for (arm, runs) in &mut arms {
        loader.notes.warnings.extend(runs.iter_mut().filter_map(|run| run.note.take()));
        describe(arm, runs);
    }
    Ok(arms)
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
    arm.facts = vec![
        (SEEN, seen(runs).map(share)),
        (LEARNING, mean_time(&learning)),
        (SOLVING, mean_time(&|run| run.results.time_us)),
    ];
    if runs.iter().flat_map(|run| &run.results.scores).all(|score| score.is_error) {
        arm.failure = Some("failed".to_owned());
    }
}

/// The mean share of the test starts that training has seen, unless that is zero.
fn seen(runs: &[RunResults]) -> Option<f64> {
    Some(mean(runs.iter().map(|run| run.seen))).filter(|&seen| seen > 0.0)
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
        notes.warn(format!("Only the {shared} problems that all rows have count; one has {most}."));
    }
    for (arm, runs) in arms() {
        let errors = runs.iter().flat_map(|run| &run.results.scores).filter(|own| own.is_error);
        if let errors @ 1.. = errors.count() as u64 {
            let (arm, errors) = (called(arm), counted(errors, "attempts"));
            notes.warn(format!("The solver of {arm} broke down in {errors}, each a failure."));
        }
    }
    let seen = arms().filter_map(|(arm, runs)| Some((arm, seen(runs)?)));
    if let Some((arm, most)) = seen.max_by(|a, b| a.1.total_cmp(&b.1)) {
        let (arm, most) = (called(arm), share(most));
        notes.warn(format!(
            "Not all test problems are unseen: {arm} has searched through {most} in training."
        ));
    }
    let budgets = group.runs.iter().flatten().flat_map(|run| &run.results.budgets);
    if budgets.collect::<BTreeSet<_>>().len() > 1 {
        notes.warn("The budgets differ, so a failure adds more to the effort of some rows.");
    }
    if group.arms.iter().any(|arm| arm.set == Some(Set::Train) && arm.round > Some(0)) {
        notes.warn("These problems were trained on. For unseen ones, train with --test-random N.");
    }
}
