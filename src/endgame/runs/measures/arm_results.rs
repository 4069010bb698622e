//! One arm's results in the endgame, on the problems that all its seeds have.

use std::rc::Rc;

use itertools::Itertools;

use super::Illustrations;
use super::matching::{Labelled, distinct, locate, share};
use super::results::{Results, Score};
use super::run_results::RunResults;
use crate::endgame::runs::EpochSummary;
use crate::harness::Error;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::text::wording::called;
use crate::harness::compare::{Arm, Opened, Reading};
use crate::harness::numbers::counted;

pub(super) struct ArmResults {
    pub arm: Arm,
    /// Its rules, and its problems with no position twice. Its scores are moved out.
    pub results: Results,
    /// By run and problem.
    pub scores: Vec<Vec<Score>>,
    /// For each run, its rows of `epochs.csv` up to the epoch that counts.
    pub curves: Vec<Vec<EpochSummary>>,
    pub illustrations: Illustrations,
}

impl ArmResults {
    pub(super) fn read_all(reading: &mut Reading) -> Result<Vec<Self>, Error> {
        let mut last = Rc::default();
        let read = |opened: &Opened<_>| {
            let mut run = RunResults::of_run(opened)?;
            // Seeds share their problems, so only one copy of those is kept.
            if run.results.problems != last {
                last = run.results.problems;
            }
            run.results.problems = Rc::clone(&last);
            Ok(run)
        };
        let arms = reading.arms_and_csvs(read, RunResults::of_csv)?;
        arms.into_iter().map(|(arm, runs)| Self::new(arm, runs, reading.notes)).collect()
    }

    fn new(
        mut arm: Arm,
        mut runs: Vec<RunResults>,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        notes.extend(runs.iter_mut().filter_map(|run| run.note.take()));
        let shared = shared(&arm, &runs, notes)?;
        (arm.round, arm.set) = runs[0].part;
        let cost = |run: &RunResults| {
            run.curve.iter().map(|row| row.learning_generated).sum::<u64>() as f64
        };
        let is_known = !arm.runs.is_empty() || arm.round == Some(0);
        arm.cost = is_known.then(|| mean(runs.iter().map(cost)));

        let pick = |(run, indices): (&mut RunResults, &Vec<usize>)| {
            let scores = std::mem::take(&mut run.results.scores);
            indices.iter().map(|&index| scores[index]).collect()
        };
        let scores = runs.iter_mut().zip(&shared).map(pick).collect();
        let first = &runs[0].results;
        let problems = if shared[0].len() == first.problems.len() {
            Rc::clone(&first.problems)
        } else {
            Rc::new(shared[0].iter().map(|&index| first.problems[index].clone()).collect())
        };
        let results = Results {
            problems,
            scores: Vec::new(),
            sizes: first.sizes.clone(),
            budgets: runs.iter().flat_map(|run| &run.results.budgets).copied().collect(),
            ..*first
        };
        let illustrations =
            runs.iter_mut().find_map(|run| run.illustrations.take()).unwrap_or_default();
        let curves = runs.into_iter().map(|run| run.curve).collect();
        Ok(Self { arm, results, scores, curves, illustrations })
    }

    pub(super) fn labelled(&self) -> Labelled<'_> {
        (&self.arm.label, &self.results)
    }
}

/// For each run, the indices of the problems that all have, in one order.
fn shared(
    arm: &Arm,
    runs: &[RunResults],
    notes: &mut Vec<String>,
) -> Result<Vec<Vec<usize>>, Error> {
    let refusal = |what: &str| {
        Err(Error::unfit(
            arm.label.as_ref(),
            format!("its seeds have other {what}; compare them as rows"),
        ))
    };
    let first = (&*arm.label, &runs[0].results);
    let mut shared = vec![distinct(first)?];
    let mut most = shared[0].len();
    if most < first.1.problems.len() {
        notes.push("A position that comes twice in a set of problems counts once.".to_owned());
    }
    for run in &runs[1..] {
        let other = (first.0, &run.results);
        if first.1.clashes_with(other.1) {
            return refusal("rules");
        } else if run.part.0 != runs[0].part.0 {
            return refusal("epochs");
        }
        most = most.max(distinct(other)?.len());
        let places = if first.1.problems == other.1.problems {
            shared[0].iter().copied().map(Some).collect_vec()
        } else {
            locate(first, &shared[0], other)?
        };
        share(&mut shared, &places);
    }
    let count = shared[0].len();
    if 2 * count < most {
        return refusal("problems");
    } else if count < most {
        let (arm, count) = (called(arm), counted(count as u64, "problems"));
        notes.push(format!(
            "Of {arm}, only the {count} that all its seeds have count; one has {most}."
        ));
    }
    Ok(shared)
}
