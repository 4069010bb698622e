//! The endgame's measures, and the scores that they are taken from: those of a comparison's arms on
//! the problems that they share.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;

use super::results::{Identity, Score};
use super::run::RunResults;
use crate::endgame::runs::PROFILE;
use crate::harness::compare::statistics::{Sample, mean};
use crate::harness::compare::{Arm, Comparison, Direction, Judged, Measure, called};
use crate::harness::numbers::{counted, grouped, some_of};

const MATED: Measure = Measure {
    id: "mated",
    name: "share mated",
    meaning: "the share of the problems that ended in mate",
    better: Direction::Higher,
    judged: Judged::AsShares,
};

const QUALITY: Measure = Measure {
    id: "quality",
    name: "quality",
    meaning: "the shortest mate divided by the mate found, on average; a failure scores 0",
    judged: Judged::AsScores,
    ..MATED
};

/// It stands in for quality where a shortest mate is unknown.
const BREVITY: Measure = Measure {
    id: "relative-brevity",
    name: "relative brevity",
    meaning: "the shortest mate of any row divided by the mate found, on average; a failure scores 0",
    ..QUALITY
};

const EFFORT: Measure = Measure {
    id: "effort",
    name: "effort",
    meaning: "the positions generated for a problem, on average; a failure costs the largest budget",
    better: Direction::Lower,
    judged: Judged::ByRatio,
};

const OPTIMAL: Measure = Measure {
    id: "optimal",
    name: "share optimal",
    meaning: "the share of the problems that were mated in the fewest possible moves",
    ..MATED
};

const EXTRA_MOVES: Measure = Measure {
    id: "extra-moves",
    name: "extra moves",
    meaning: "the mean number of moves beyond the fewest, where all rows mated",
    better: Direction::Lower,
    judged: Judged::ByDifference,
};

const MOVES: Measure = Measure {
    id: "moves",
    name: "moves",
    meaning: "the mean length of the mates, where all rows mated",
    ..EXTRA_MOVES
};

const GENERATED: Measure = Measure {
    id: "generated",
    name: "positions generated",
    meaning: "their geometric mean, where all rows mated",
    better: Direction::Lower,
    judged: Judged::AsGeometricMeans,
};

/// The measures that rank, each only where those before it are level. They cover all the problems.
const CRITERIA: [&Measure; 4] = [&MATED, &QUALITY, &BREVITY, &EFFORT];

/// What a measure takes from a score, if that has it.
type Metric = fn(Score) -> Option<f64>;

/// In the order of the rows of `compare --csv`.
const MEASURES: [(&Measure, Metric); 8] = [
    (&MATED, |score| Some(score.moves.is_some().into())),
    (&OPTIMAL, |score| Some((score.moves == Some(score.optimal_moves?)).into())),
    (&EXTRA_MOVES, |score| Some(f64::from(score.moves?) - f64::from(score.optimal_moves?))),
    (&MOVES, |score| score.moves.map(f64::from)),
    (&GENERATED, |score| score.moves.and(score.generated).map(|count| f64::from(count).ln())),
    (&EFFORT, |score| score.charged.map(f64::from)),
    (&QUALITY, brevity),
    (&BREVITY, brevity),
];

/// This is the quality only if the best mate is known to be the shortest.
#[expect(clippy::unnecessary_wraps, reason = "it is a `Metric`")]
fn brevity(score: Score) -> Option<f64> {
    Some(score.moves.map_or(0.0, |own| f64::from(score.best_moves) / f64::from(own)))
}

pub(crate) struct Evidence {
    /// As the first arm calls them.
    pub(super) problems: Rc<Vec<Identity>>,
    /// By arm and seed. The scores of each are in the order of `problems`.
    pub runs: Vec<Vec<RunResults>>,
}

/// One problem's results with one arm and with another.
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
    /// The positions generated, or the largest budget for a failure. An answer key has none.
    pub effort: Option<f64>,
}

impl Evidence {
    /// Those of each seed of an arm.
    pub(crate) fn scores(&self, arm: usize) -> impl Iterator<Item = &[Score]> + Clone {
        self.runs[arm].iter().map(|run| &run.results.scores[..])
    }

    /// The number of problems that were mated, but whose shortest mate is unknown.
    pub(super) fn unrated(&self) -> usize {
        let is_unrated = |score: Score| score.moves.is_some() && score.optimal_moves.is_none();
        let runs = || self.runs.iter().flatten();
        let problems = 0..self.problems.len();
        problems.filter(|&at| runs().any(|run| is_unrated(run.results.scores[at]))).count()
    }

    /// Where a row lacks the shortest mates, its moves are shown as they are too.
    pub(super) fn comparison(
        &self,
        arms: Vec<Arm>,
        rules: String,
        lacks_shortest: bool,
    ) -> Comparison {
        let has_quality = self.unrated() == 0;
        let is_shown = |measure: &&Measure| match **measure {
            MOVES => lacks_shortest,
            QUALITY => has_quality,
            BREVITY => !has_quality && arms.len() > 1,
            _ => true,
        };
        let measures =
            MEASURES.into_iter().map(|(measure, _)| measure).filter(is_shown).collect_vec();
        let criteria = CRITERIA.into_iter().filter(is_shown).collect_vec();
        Comparison::new(&PROFILE, arms, rules, [&measures, &criteria], |arms, measure| {
            self.samples(measure, arms)
        })
    }

    /// The problems for which every run has a value. An arm that would leave no problem
    /// is left out itself, so that one which mates nothing takes no measure from the rest. The
    /// others come back in the order that they narrow the problems, each with the number it leaves.
    fn shared(&self, metric: Metric) -> (Vec<usize>, Vec<(usize, usize)>) {
        let covers =
            |arm: usize, problem: usize| self.scores(arm).all(|run| metric(run[problem]).is_some());
        let (mut problems, mut included) = ((0..self.problems.len()).collect_vec(), Vec::new());
        let coverage =
            |&arm: &usize| Reverse((0..self.problems.len()).filter(|&p| covers(arm, p)).count());
        for arm in (0..self.runs.len()).sorted_by_cached_key(coverage) {
            if problems.iter().any(|&problem| covers(arm, problem)) {
                problems.retain(|&problem| covers(arm, problem));
                included.push((arm, problems.len()));
            }
        }
        (problems, included)
    }

    /// Names the arms that take from the others more than half of the problems that those all mate.
    pub(super) fn narrowing(&self, arms: &[Arm]) -> Option<String> {
        let (problems, included) = self.shared(|score| score.moves.map(f64::from));
        let &(_, widest) = included.get(1)?;
        let (wide, narrow) = included.split_at(included.partition_point(|own| 2 * own.1 >= widest));
        let names = narrow.iter().map(|&(arm, _)| called(&arms[arm])).collect_vec();
        let &(_, without) = wide.last().filter(|_| !names.is_empty())?;
        Some(format!(
            "With {}, the tables of moves and positions generated cover only the {} that all \
             mated. The other rows share {}; choose them with --only to compare them on those.",
            some_of(&names, 4),
            counted(problems.len() as u64, "problems"),
            grouped(without as u64)
        ))
    }

    /// An arm that lacks a criterion on some problem has no sample of it.
    fn samples(&self, measure: &Measure, arms: &[Arm]) -> Vec<Option<Sample>> {
        let found = MEASURES.into_iter().find(|(own, _)| *own == measure);
        let (_, metric) = found.expect("one of the endgame's measures");
        let problems = if CRITERIA.contains(&measure) {
            (0..self.problems.len()).collect()
        } else {
            self.shared(metric).0
        };
        let sample = |(index, arm): (usize, &Arm)| {
            let runs = self.scores(index);
            let covers = |run: &[Score]| problems.iter().all(|&p| metric(run[p]).is_some());
            let of_run = |run: &[Score]| mean(problems.iter().filter_map(|&p| metric(run[p])));
            let of_problem = |&p: &usize| mean(runs.clone().filter_map(|run| metric(run[p])));
            runs.clone().all(covers).then(|| {
                let by_seed = runs.clone().map(of_run).collect();
                arm.sample(by_seed, problems.iter().map(of_problem).collect())
            })
        };
        arms.iter().enumerate().map(sample).collect()
    }

    /// Every problem, with the arm `first` and with `arm`.
    pub(crate) fn changes(&self, first: usize, arm: usize) -> impl Iterator<Item = Change<'_>> {
        self.problems.iter().enumerate().map(move |(problem, Identity { name, .. })| {
            let [before, after] = [first, arm].map(|at| MeanScore::of(&self.runs[at], problem));
            Change { problem: name, before, after }
        })
    }

    /// At most `count` problems: first those that were won or lost, then by the factor in effort.
    pub(crate) fn largest_changes(&self, arm: usize, count: usize) -> Vec<Change<'_>> {
        let changes = self.changes(0, arm).filter(|change| change.size() > [0.0; 3]);
        // No size is negative, so their bits are in the same order.
        changes.k_largest_by_key(count, |it| (it.size().map(f64::to_bits), it.problem)).collect()
    }
}

impl MeanScore {
    fn of(runs: &[RunResults], problem: usize) -> Self {
        let scores = || runs.iter().map(|run| run.results.scores[problem]);
        let mated = mean(scores().map(|score| score.moves.is_some().into()));
        Self {
            mated,
            moves: (mated > 0.0).then(|| mean(scores().filter_map(|s| s.moves.map(f64::from)))),
            effort: Some(mean(scores().filter_map(|score| score.effort().map(f64::from))))
                .filter(|mean| mean.is_finite()),
        }
    }
}

impl Change<'_> {
    fn size(&self) -> [f64; 3] {
        let Self { before, after, .. } = self;
        let moves = after.moves.zip(before.moves).map_or(0.0, |(after, before)| after - before);
        let factor = |(after, before): (f64, f64)| (after.max(1.0) / before.max(1.0)).ln();
        [after.mated - before.mated, after.effort.zip(before.effort).map_or(0.0, factor), moves]
            .map(f64::abs)
    }
}
