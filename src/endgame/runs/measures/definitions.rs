//! The endgame's measures, and what each takes from the result of one search.

use super::results::Score;
use crate::harness::compare::{Cost, Direction, Judged, Measure};

pub(super) const COST: Cost = Cost {
    name: "training cost",
    unit: "positions to train",
    description: "the positions that each seed's training generated",
};

pub(super) const MATED: Measure = Measure {
    id: "mated",
    name: "share mated",
    caption: "Share mated, of {problems}",
    better: Direction::Higher,
    judged: Judged::AsShares,
};

pub(super) const OPTIMAL: Measure = Measure {
    id: "optimal",
    name: "share optimal",
    caption: "Share mated in the fewest moves, of {problems}",
    better: Direction::Higher,
    judged: Judged::AsShares,
};

pub(super) const EXTRA_MOVES: Measure = Measure {
    id: "extra-moves",
    name: "extra moves",
    caption: "Extra moves: mean over the {problems} that all mated",
    better: Direction::Lower,
    judged: Judged::ByDifference,
};

pub(super) const MOVES: Measure = Measure {
    id: "moves",
    name: "moves",
    caption: "Moves: mean over the {problems} that all mated",
    better: Direction::Lower,
    judged: Judged::ByDifference,
};

pub(super) const GENERATED: Measure = Measure {
    id: "generated",
    name: "positions generated",
    caption: "Positions generated: geometric mean over the {problems} that all mated",
    better: Direction::Lower,
    judged: Judged::AsGeometricMeans,
};

pub(super) const EFFORT: Measure = Measure {
    id: "effort",
    name: "expected effort",
    caption: "Expected effort: mean positions over {problems}, a failure costing its budget",
    better: Direction::Lower,
    judged: Judged::ByRatio,
};

/// What a measure takes from a score, if that has it.
pub(super) type Metric = fn(Score) -> Option<f64>;

pub(super) const MEASURES: [(&Measure, Metric); 6] = [
    (&MATED, |score| Some(score.moves.is_some().into())),
    (&OPTIMAL, |score| Some((score.moves == Some(score.optimal_moves?)).into())),
    (&EXTRA_MOVES, |score| Some(f64::from(score.moves?) - f64::from(score.optimal_moves?))),
    (&MOVES, |score| score.moves.map(f64::from)),
    (&GENERATED, |score| score.moves.and(score.generated).map(|count| f64::from(count).ln())),
    (&EFFORT, |score| score.charged.map(f64::from)),
];
