//! What a sample teaches: approximate value iteration, and a ranking distilled from the same values.

use crate::endgame::network::{OutputGradient, ScoredMove};

/// In moves: a move that is this much worse than another should be e times less likely.
const TEMPERATURE: f32 = 0.2;
/// The weight of the ranking's loss beside the value's.
const POLICY_WEIGHT: f32 = 0.3;

/// A move that was tried.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub scored: ScoredMove,
    /// The moves to mate by way of it, as far as the network knows; infinite after a draw.
    pub cost: f32,
}

/// The gradient of the Huber loss of a value that is `error` too high, plus the cross-entropy
/// between the softmax of the trials' scores and that of their costs. The first trial has the top score.
pub(super) fn gradient(error: f32, trials: &[Trial]) -> OutputGradient {
    let least = trials.iter().map(|trial| trial.cost).fold(f32::MAX, f32::min);
    let predicted = |trial: &Trial| exp(trial.scored.score - trials[0].scored.score);
    let wanted = |trial: &Trial| exp((least - trial.cost) / TEMPERATURE);
    let all_predicted: f32 = trials.iter().map(predicted).sum();
    let all_wanted: f32 = trials.iter().map(wanted).sum();
    let by_score = |trial: &Trial| {
        let excess = predicted(trial) / all_predicted - wanted(trial) / all_wanted;
        (trial.scored, POLICY_WEIGHT * excess)
    };
    OutputGradient::new(error.clamp(-1.0, 1.0), trials.iter().map(by_score))
}

/// Nearly e^x for x ≤ 0, as (1 + x/256)^256. The standard library's differs between systems.
fn exp(x: f32) -> f32 {
    (0..8).fold(1.0 + x.max(-30.0) / 256.0, |power, _| power * power)
}
