//! The learned correction to the heuristic: a sum of weights, one from each group of features.

use super::features::{Active, Features};
use crate::endgame::{Position, Rules};

/// A new weight moves quickly, and settles as it is visited, so that long training does not drift.
const FIRST_RATE: f32 = 0.1;
const LASTING_RATE: f32 = 0.01;
const VISITS_TO_HALVE_RATE: f32 = 30.0;
/// In moves. One search that went astray must not undo what many have taught.
const LARGEST_ERROR: f32 = 3.0;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Model {
    /// The name of the heuristic that the weights correct.
    pub(super) heuristic: String,
    features: Features,
    pub(super) weights: Vec<f32>,
    /// How often each weight has been adjusted.
    pub(super) visits: Vec<u16>,
}

/// The correction that a search suggests for one position.
pub(crate) struct Sample {
    active: Active,
    correction: f32,
}

impl Model {
    /// A model that corrects nothing yet.
    pub(super) fn new(rules: Rules, heuristic: &str) -> Self {
        let features = Features::new(rules);
        let (weights, visits) = (vec![0.0; features.len()], vec![0; features.len()]);
        Self { heuristic: heuristic.to_owned(), features, weights, visits }
    }

    #[inline]
    pub(crate) fn correction(&self, position: Position) -> f32 {
        self.sum(&self.features.of(position))
    }

    pub(crate) fn sample(&self, position: Position, correction: f32) -> Sample {
        Sample { active: self.features.of(position), correction }
    }

    /// One step of gradient descent on the squared error.
    pub(crate) fn adjust(&mut self, sample: &Sample) {
        let error =
            (sample.correction - self.sum(&sample.active)).clamp(-LARGEST_ERROR, LARGEST_ERROR);
        for index in sample.active {
            let visits = &mut self.visits[index as usize];
            let rate =
                LASTING_RATE + FIRST_RATE / (1.0 + f32::from(*visits) / VISITS_TO_HALVE_RATE);
            *visits = visits.saturating_add(1);
            self.weights[index as usize] += rate * error;
        }
    }

    #[inline]
    fn sum(&self, active: &Active) -> f32 {
        active.iter().map(|&index| self.weights[index as usize]).sum()
    }
}
