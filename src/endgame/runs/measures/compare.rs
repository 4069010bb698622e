//! From the rows of the endgame to their comparisons.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::claims;
use super::evidence::Evidence;
use super::join::{self, Group};
use super::results::Results;
use super::run::RunResults;
use crate::endgame::runs::Set;
use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Arm, Comparison, LoadedRun, Loader};
use crate::harness::numbers::counted;

/// Reads the arms, and sorts them into comparisons.
pub(crate) fn compare(mut loader: Loader) -> Result<Vec<(Comparison, Evidence)>, Error> {
    let groups = join::groups(read(&mut loader)?, loader.notes)?;
    let comparison = |mut group: Group| {
        loader.notes.extend(caveats(&group));
        let rules = group.runs[0][0].results.rules();
        let mut scores = group.runs.iter().flatten().flat_map(|run| &run.results.scores);
        let lacks_shortest = scores.any(|score| score.optimal_moves.is_none());
        let mut warnings = claims::check(&mut group, loader.notes);
        let evidence = Evidence { problems: group.problems, runs: group.runs };
        warnings.extend(evidence.narrowing(&group.arms));
        let comparison = evidence.comparison(group.arms, rules, lacks_shortest);
        (Comparison { mismatch: group.mismatch, warnings, ..comparison }, evidence)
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
    let mut arms = loader.arms_and_csvs(read_run, |text, focus| {
        let run = |(seed, results)| (seed, RunResults { results, ..RunResults::default() });
        Ok(Results::of_csv(text, focus)?.into_iter().map(run).collect())
    })?;
    for (arm, runs) in &mut arms {
        loader.notes.extend(runs.iter_mut().filter_map(|run| run.note.take()));
        (arm.round, arm.set) = runs[0].results.part;
        let cost =
            |run: &RunResults| run.curve.iter().map(|row| row.learning_generated as f64).sum();
        let is_known = !arm.runs.is_empty() || arm.round == Some(0);
        arm.cost = is_known.then(|| mean(runs.iter().map(cost)));
    }
    Ok(arms)
}

fn caveats(group: &Group) -> Vec<String> {
    let mut notes = Vec::new();
    let (shared, most) = (group.problems.len(), group.most);
    if shared < most {
        notes.push(format!("Only the {shared} problems that all have count; one has {most}."));
    }
    for (arm, runs) in group.arms.iter().zip(&group.runs) {
        let (label, results) = (&arm.label, &runs[0].results);
        let errors =
            runs.iter().flat_map(|run| &run.results.scores).filter(|score| score.is_error).count()
                as u64;
        if errors > 0 {
            notes.push(format!(
                "The solver of {label} broke down in {}, each a failure.",
                counted(errors, "attempts")
            ));
        }
        if !results.has_positions() {
            notes.push(format!("{label} lacks positions, so its problems are matched by name."));
        }
        if results.defender.is_none() || results.origin.is_none() || results.sizes.is_empty() {
            notes.push(format!("{label} lacks its size, defender or origin; they may differ."));
        }
    }
    let budgets: BTreeSet<_> =
        group.runs.iter().flatten().flat_map(|run| &run.results.budgets).collect();
    if budgets.len() > 1 {
        notes.push(
            "The budgets differ. A failure is charged its own, which flatters the smaller."
                .to_owned(),
        );
    }
    let is_recall = |arm: &Arm| arm.set == Some(Set::Train) && arm.round > Some(0);
    if group.arms.iter().any(is_recall) {
        notes.push(
            "Figures on a training set show what was remembered; those on a test set \
                 (train --test) show what carries over."
                .to_owned(),
        );
    }
    notes
}
