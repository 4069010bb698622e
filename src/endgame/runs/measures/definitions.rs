//! The endgame's measures, and what each takes from the result of one search.

use super::results::Score;
use crate::harness::compare::{Direction, Judged, Measure};

const MATED: Measure = Measure {
    id: "mated",
    name: "share mated",
    meaning: "the share of the problems that ended in mate",
    better: Direction::Higher,
    judged: Judged::AsShares,
};

pub(super) const QUALITY: Measure = Measure {
    id: "quality",
    name: "quality",
    meaning: "the shortest mate divided by the mate found, on average; a failure scores 0",
    judged: Judged::AsScores,
    ..MATED
};

/// It stands in for quality where a shortest mate is unknown.
pub(super) const BREVITY: Measure = Measure {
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

pub(super) const MOVES: Measure = Measure {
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
pub(super) const CRITERIA: [&Measure; 4] = [&MATED, &QUALITY, &BREVITY, &EFFORT];

/// What a measure takes from a score, if that has it.
pub(super) type Metric = fn(Score) -> Option<f64>;

/// In the order of the rows of `compare --csv`.
pub(super) const MEASURES: [(&Measure, Metric); 8] = [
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
