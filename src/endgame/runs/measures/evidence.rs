//! The scores of a comparison's arms on the problems that they share, and the measures of those.

use super::Illustrations;
use super::arm_results::ArmResults;
use super::definitions::{MEASURES, Reading};
use super::results::Score;
use crate::endgame::runs::EpochSummary;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Arm, Measure, MeasureTable};

pub(crate) struct Evidence {
    /// The shared problems, as the first arm calls them.
    pub names: Vec<Box<str>>,
    /// By arm, run and problem.
    pub scores: Vec<Vec<Vec<Score>>>,
    /// By arm and run. A CSV has none.
    pub curves: Vec<Vec<Vec<EpochSummary>>>,
    /// By arm. They are empty unless a report is to be made.
    pub illustrations: Vec<Illustrations>,
}

/// One problem's results with the first arm and with another.
pub(crate) struct Change<'a> {
    pub problem: &'a str,
    pub before: MeanScore,
    pub after: MeanScore,
}

/// One problem's results, as means over an arm's runs.
#[derive(Clone, Copy)]
pub(crate) struct MeanScore {
    pub mated: f64,
    /// Over the runs that mated.
    pub moves: Option<f64>,
    /// The positions generated, or the budget for a failure.
    pub effort: f64,
}

impl Evidence {
    /// `shared` has, for each side, the indices of the problems that count.
    pub(super) fn of(sides: Vec<ArmResults>, shared: &[Vec<usize>]) -> (Vec<Arm>, Self) {
        let name = |&index: &usize| sides[0].results.problems[index].name.clone();
        let names = shared[0].iter().map(name).collect();
        let (mut arms, mut scores, mut curves) = (Vec::new(), Vec::new(), Vec::new());
        let mut illustrations = Vec::new();
        for (side, indices) in sides.into_iter().zip(shared) {
            let pick = |run: &Vec<Score>| indices.iter().map(|&index| run[index]).collect();
            scores.push(side.scores().map(pick).collect());
            curves.push(side.curves);
            illustrations.push(side.illustrations);
            arms.push(side.arm);
        }
        (arms, Self { names, scores, curves, illustrations })
    }

    /// Each measure covers the problems for which every run has a value.
    pub(super) fn tables(&self, arms: &[Arm]) -> Vec<MeasureTable> {
        let table = |(measure, reading): (&'static Measure, Reading)| {
            let is_covered = |&problem: &usize| {
                self.scores.iter().flatten().all(|run| reading(run[problem]).is_some())
            };
            let problems: Vec<_> = (0..self.names.len()).filter(is_covered).collect();
            let sample = |(arm, runs): (&Arm, &Vec<Vec<Score>>)| {
                let of_run =
                    |run: &Vec<Score>| mean(problems.iter().filter_map(|&p| reading(run[p])));
                let of_problem = |&p: &usize| mean(runs.iter().filter_map(|run| reading(run[p])));
                arm.sample(
                    runs.iter().map(of_run).collect(),
                    problems.iter().map(of_problem).collect(),
                )
            };
            let samples = arms.iter().zip(&self.scores).map(sample);
            (!problems.is_empty()).then(|| MeasureTable::of(measure, samples))
        };
        MEASURES.into_iter().filter_map(table).collect()
    }

    /// Every problem, with the first arm and with `arm`.
    pub(crate) fn changes(&self, arm: usize) -> impl Iterator<Item = Change<'_>> {
        self.names.iter().enumerate().map(move |(problem, name)| {
            let [before, after] = [0, arm].map(|at| MeanScore::of(&self.scores[at], problem));
            Change { problem: name, before, after }
        })
    }

    /// At most `count` problems: first those that were won or lost, then by the factor in effort.
    pub(crate) fn largest_changes(&self, arm: usize, count: usize) -> Vec<Change<'_>> {
        let mut largest: Vec<Change> = Vec::new();
        for change in self.changes(arm).filter(|change| change.size() > [0.0; 3]) {
            let place = largest.partition_point(|kept| {
                (kept.size(), change.problem) >= (change.size(), kept.problem)
            });
            largest.insert(place, change);
            largest.truncate(count);
        }
        largest
    }
}

impl MeanScore {
    fn of(runs: &[Vec<Score>], problem: usize) -> Self {
        let scores = || runs.iter().map(|run| run[problem]);
        let mated = mean(scores().map(|score| score.moves.is_some().into()));
        Self {
            mated,
            moves: (mated > 0.0).then(|| mean(scores().filter_map(|s| s.moves.map(f64::from)))),
            effort: mean(scores().map(|score| score.charged.unwrap_or(score.generated).into())),
        }
    }
}

impl Change<'_> {
    fn size(&self) -> [f64; 3] {
        let Self { before, after, .. } = self;
        let moves = after.moves.zip(before.moves).map_or(0.0, |(after, before)| after - before);
        [after.mated - before.mated, (after.effort / before.effort).ln(), moves].map(f64::abs)
    }
}
