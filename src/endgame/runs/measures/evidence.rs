//! The scores of a contest's entrants on the problems that they share, and the measures of those.

use super::results::Score;
use super::side::Side;
use crate::endgame::runs::EpochSummary;
use crate::harness::compare::statistics::mean;
use crate::harness::compare::{Entrant, Measure, Standing};

/// What a measure takes from a score, if that has it.
type Reading = fn(Score) -> Option<f64>;

const MEASURES: [(Measure, Reading); 5] = [
    (Measure::Mated, |score| Some(score.moves.is_some().into())),
    (Measure::Optimal, |score| Some((score.moves == Some(score.optimal_moves?)).into())),
    (Measure::ExtraMoves, |score| Some(f64::from(score.moves?) - f64::from(score.optimal_moves?))),
    (Measure::Generated, |score| score.moves.map(|_| f64::from(score.generated).ln())),
    (Measure::Effort, |score| score.charged.map(f64::from)),
];

pub(crate) struct Evidence {
    /// The shared problems, as the first entrant calls them.
    pub names: Vec<Box<str>>,
    /// By entrant, run and problem.
    pub scores: Vec<Vec<Vec<Score>>>,
    /// By entrant and run. A CSV has none.
    pub curves: Vec<Vec<Vec<EpochSummary>>>,
}

/// One problem's results with the first entrant and with another.
pub(crate) struct Change<'a> {
    pub problem: &'a str,
    pub before: MeanScore,
    pub after: MeanScore,
}

/// One problem's results, as means over an entrant's runs.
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
    pub(super) fn of(sides: Vec<Side>, shared: &[Vec<usize>]) -> (Vec<Entrant>, Self) {
        let name = |&index: &usize| sides[0].results.problems[index].name.clone();
        let names = shared[0].iter().map(name).collect();
        let (mut entrants, mut scores, mut curves) = (Vec::new(), Vec::new(), Vec::new());
        for (side, indices) in sides.into_iter().zip(shared) {
            let pick = |run: &Vec<Score>| indices.iter().map(|&index| run[index]).collect();
            scores.push(side.scores().map(pick).collect());
            curves.push(side.curves);
            entrants.push(side.entrant);
        }
        (entrants, Self { names, scores, curves })
    }

    /// Each measure covers the problems for which every run has a value.
    pub(super) fn standings(&self, entrants: &[Entrant]) -> Vec<Standing> {
        let standing = |(measure, reading): (Measure, Reading)| {
            let is_covered = |&problem: &usize| {
                self.scores.iter().flatten().all(|run| reading(run[problem]).is_some())
            };
            let problems: Vec<_> = (0..self.names.len()).filter(is_covered).collect();
            let sample = |(entrant, runs): (&Entrant, &Vec<Vec<Score>>)| {
                let of_run =
                    |run: &Vec<Score>| mean(problems.iter().filter_map(|&p| reading(run[p])));
                let of_problem = |&p: &usize| mean(runs.iter().filter_map(|run| reading(run[p])));
                entrant.sample(
                    runs.iter().map(of_run).collect(),
                    problems.iter().map(of_problem).collect(),
                )
            };
            let samples = entrants.iter().zip(&self.scores).map(sample);
            (!problems.is_empty()).then(|| Standing::of(measure, samples))
        };
        MEASURES.into_iter().filter_map(standing).collect()
    }

    /// Every problem, with the first entrant and with `entrant`.
    pub(crate) fn changes(&self, entrant: usize) -> impl Iterator<Item = Change<'_>> {
        self.names.iter().enumerate().map(move |(problem, name)| {
            let [before, after] = [0, entrant].map(|at| MeanScore::of(&self.scores[at], problem));
            Change { problem: name, before, after }
        })
    }

    /// At most `count` problems: first those that were won or lost, then by the factor in effort.
    pub(crate) fn largest_changes(&self, entrant: usize, count: usize) -> Vec<Change<'_>> {
        let mut largest: Vec<Change> = Vec::new();
        for change in self.changes(entrant).filter(|change| change.size() > [0.0; 3]) {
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
