//! The learned correction to the heuristic: a sum of weights, one from each group of features.

use std::array;

use serde::{Deserialize, Serialize};

use super::heuristics::{Heuristic, signature};
use crate::endgame::rules::{Defender, Placement, Position, Rules, Square};

/// A new weight moves quickly, and settles as it is visited, so that long training does not drift.
const FIRST_RATE: f32 = 0.1;
const LASTING_RATE: f32 = 0.01;
const VISITS_TO_HALVE_RATE: f32 = 30.0;
/// In moves. One search that went astray must not undo what many have taught.
const LARGEST_ERROR: f32 = 3.0;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Model {
    /// The name of the heuristic that the weights correct.
    heuristic: String,
    features: Features,
    weights: Vec<f32>,
    /// How often each weight has been adjusted.
    visits: Vec<u16>,
}

/// The correction that a search suggests for one position.
pub(crate) struct Sample {
    active: Active,
    correction: f32,
}

impl Model {
    /// A model that corrects nothing yet.
    pub(crate) fn new(rules: Rules, heuristic: &dyn Heuristic) -> Self {
        Self::blank(rules, signature(heuristic).into())
    }

    fn blank(rules: Rules, heuristic: String) -> Self {
        let features = Features::new(rules);
        let (weights, visits) = (vec![0.0; features.len], vec![0; features.len]);
        Self { heuristic, features, weights, visits }
    }

    /// Whether it was made for `heuristic` as that is now.
    pub(crate) fn corrects(&self, heuristic: &dyn Heuristic) -> bool {
        self.heuristic == signature(heuristic)
    }

    /// The number of weights that training has adjusted.
    pub(crate) fn trained_weights(&self) -> usize {
        self.visits.iter().filter(|&&visits| visits > 0).count()
    }

    #[inline]
    pub(crate) fn correction(&self, position: Position) -> f32 {
        self.sum(&self.features.of(position))
    }

    pub(crate) fn sample(&self, position: Position, correction: f32) -> Sample {
        Sample { active: self.features.of(position), correction }
    }

    /// One step of gradient descent on the squared error, which it returns as it was before.
    pub(crate) fn adjust(&mut self, sample: &Sample) -> f64 {
        let error = sample.correction - self.sum(&sample.active);
        let step = error.clamp(-LARGEST_ERROR, LARGEST_ERROR);
        for index in sample.active {
            let visits = &mut self.visits[index as usize];
            let rate =
                LASTING_RATE + FIRST_RATE / (1.0 + f32::from(*visits) / VISITS_TO_HALVE_RATE);
            *visits = visits.saturating_add(1);
            self.weights[index as usize] += rate * step;
        }
        f64::from(error) * f64::from(error)
    }

    #[inline]
    fn sum(&self, active: &Active) -> f32 {
        active.iter().map(|&index| self.weights[index as usize]).sum()
    }
}

/// A model as a checkpoint holds it. This is a format, and so are the features.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredModel {
    heuristic: String,
    /// Index, value and visits of each weight that has been adjusted.
    weights: Vec<(u32, f32, u16)>,
}

impl From<&Model> for StoredModel {
    fn from(model: &Model) -> Self {
        let weights =
            (0..).zip(&model.weights).zip(&model.visits).filter(|&(_, &visits)| visits > 0);
        let weights = weights.map(|((index, &value), &visits)| (index, value, visits)).collect();
        Self { heuristic: model.heuristic.clone(), weights }
    }
}

impl StoredModel {
    /// Gives `None` if no model under `rules` can have been stored so.
    pub(crate) fn restore(self, rules: Rules) -> Option<Model> {
        let mut model = Model::blank(rules, self.heuristic);
        for (index, value, visits) in self.weights {
            *model.weights.get_mut(index as usize).filter(|_| value.is_finite())? = value;
            model.visits[index as usize] = visits;
        }
        Some(model)
    }
}

const GROUPS: usize = 8;

/// The weights that a position selects, one from each group.
type Active = [u32; GROUPS];

/// Small tuples of coordinates, each value of which has its own weight.
#[derive(Debug, Clone, PartialEq)]
struct Features {
    side: i32,
    /// Chess looks the same in a mirror; the scripted defender's formula does not.
    symmetric: bool,
    /// The index of each group's first weight.
    starts: Active,
    /// The number of weights.
    len: usize,
}

impl Features {
    fn new(rules: Rules) -> Self {
        let side = rules.size.side();
        let mut len = 0;
        let starts = tuples(side, Placement::from_key(0)).map(|tuple| {
            len += tuple.values;
            len - tuple.values
        });
        Self { side, symmetric: rules.defender == Defender::Perfect, starts, len: len as usize }
    }

    #[inline]
    fn of(&self, position: Position) -> Active {
        let placement = position.placement();
        let placement = if self.symmetric { self.canonical(placement) } else { placement };
        let tuples = tuples(self.side, placement);
        array::from_fn(|group| self.starts[group] + tuples[group].value)
    }

    /// The mirror image that has the black king in the top left quarter, on or above its diagonal.
    #[inline]
    fn canonical(&self, Placement { white_king, rook, black_king }: Placement) -> Placement {
        let last = self.side - 1;
        let fold = |line: i32, black: i32| if 2 * black > last { last - line } else { line };
        let folded = [white_king, rook, black_king].map(|square| {
            (fold(square.column(), black_king.column()), fold(square.row(), black_king.row()))
        });
        let [king, _, black] = folded;
        let transposed = (black.1, king.1) > (black.0, king.0);
        let [white_king, rook, black_king] =
            folded.map(|(x, y)| if transposed { Square::at(y, x) } else { Square::at(x, y) });
        Placement { white_king, rook, black_king }
    }
}

/// Groups with exact squares are precise; those with offsets carry over to the rest of the board.
#[inline]
fn tuples(side: i32, placement: Placement) -> [Tuple; GROUPS] {
    let Placement { white_king: king, rook, black_king: black } = placement;
    let square = |at: Square| Tuple::new(at.column(), side).and(Tuple::new(at.row(), side));
    let zone = Tuple::edge(black.column(), side, 2).and(Tuple::edge(black.row(), side, 2));
    [
        square(black).and(square(king)),
        square(black).and(square(rook)),
        offset(king, black, 3).and(offset(rook, black, 3)),
        square(black).and(offset(king, black, 2)).and(offset(rook, black, 2)),
        zone.and(offset(king, black, 4)).and(offset(rook, black, 2)).and(offset(rook, king, 1)),
        square(black).and(square(king)).and(offset(rook, black, 1)),
        offset(king, black, side - 1).and(offset(rook, black, 2)),
        square(black),
    ]
}

/// Where `square` lies from `origin`. Everything beyond `reach` looks alike.
#[inline]
fn offset(square: Square, origin: Square, reach: i32) -> Tuple {
    let along = |line: fn(Square) -> i32| Tuple::clamped(line(square) - line(origin), reach);
    along(Square::column).and(along(Square::row))
}

/// A small tuple of coordinates, numbered so that each of its values can select weights of its own.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tuple {
    pub value: u32,
    pub values: u32,
}

impl Tuple {
    #[inline]
    pub(crate) const fn new(value: i32, values: i32) -> Self {
        Self { value: value as u32, values: values as u32 }
    }

    /// An offset in lines. Everything beyond `reach` looks alike.
    #[inline]
    pub(crate) fn clamped(lines: i32, reach: i32) -> Self {
        Self::new(lines.clamp(-reach, reach) + reach, 2 * reach + 1)
    }

    /// Which edge a line is nearer to, and how near, up to `reach`.
    #[inline]
    pub(crate) fn edge(line: i32, side: i32, reach: i32) -> Self {
        let from_far_edge = 2 * reach + 1 - (side - 1 - line).min(reach);
        Self::new(if 2 * line < side { line.min(reach) } else { from_far_edge }, 2 * reach + 2)
    }

    #[inline]
    pub(crate) const fn and(self, other: Self) -> Self {
        Self { value: self.value * other.values + other.value, values: self.values * other.values }
    }
}
