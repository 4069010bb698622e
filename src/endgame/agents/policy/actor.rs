//! An actor walks towards mate, tries a few moves of each position on the way, and makes a gradient of
//! each: approximate value iteration, and a ranking that is distilled from the same values. With
//! replay, most of its samples come from the memory instead.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use pulp::Arch;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::curriculum::{Curriculum, Stage};
use super::network::{
    Activations, Backpropagation, Gradient, Network, OutputGradient, ScoredMove, View,
};
use super::replay::{KnownMoves, ReplayMemory};
use crate::endgame::agents::env::Env;
use crate::endgame::rules::{MOST_MOVES, Move, Position, Step};

pub(super) const MOST_TRIES: usize = 10;
/// Until the ranking means something, it takes so many times the tries to come across a mate.
/// Replay makes the most of the few that it finds, and needs no more tries.
const EASY_FACTOR: usize = 2;
const MOST_TRIALS: usize = EASY_FACTOR * MOST_TRIES;
/// The moves that a replayed sample learns from. Only the first can cost anything.
const REPLAYED_TRIES: usize = 6;
/// The scale of the noise on the scores, when the moves to try are chosen.
const EXPLORATION: f32 = 0.8;
/// What a move's score loses for each move of its kind that has been chosen.
const SAMENESS_PENALTY: f32 = 2.0;
/// The chance that a walk ends after a sample, so that far positions get their share.
const RESTART: f32 = 0.25;
/// In moves: a position whose best try is this much better than its value is worth practising near.
const HIGH_ERROR: f32 = 0.4;
/// In moves: a move that is this much worse than another should be e times less likely.
const TEMPERATURE: f32 = 0.2;
/// The weight of the ranking's loss beside the value's.
const POLICY_WEIGHT: f32 = 0.3;

/// All that the actors share during one batch.
pub(super) struct Shared<'a> {
    pub arch: Arch,
    pub network: &'a Network,
    pub backpropagation: &'a Backpropagation,
    pub curriculum: &'a Curriculum<'a>,
    pub stage: Stage,
    pub high_error_states: &'a VecDeque<Position>,
    pub tries: usize,
    /// The share of the samples to draw from `memory`. At 0, no move is recalled or kept.
    pub replay: f32,
    pub memory: &'a ReplayMemory,
}

type Evaluated = (Position, Activations);

/// Aligned so that threads share no cache line.
#[repr(align(128))]
pub(super) struct Actor {
    pub number: usize,
    rng: Xoshiro256PlusPlus,
    /// Where the walk has come to.
    next: Option<Evaluated>,
    /// Those of the last batch.
    pub gradients: Vec<Gradient>,
    /// The sum of their losses.
    pub loss: f64,
    pub high_error_states: Vec<Position>,
    /// The positions in which it has paid for a move, with all their known moves.
    pub discoveries: Vec<(Position, KnownMoves)>,
}

impl Actor {
    pub(super) fn new(number: usize, seed: u64) -> Self {
        Self {
            number,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(number as u64)),
            next: None,
            gradients: Vec::new(),
            loss: 0.0,
            high_error_states: Vec::new(),
            discoveries: Vec::new(),
        }
    }

    /// Takes its `samples` of a batch.
    pub(super) fn take_samples(&mut self, shared: &Shared, env: &mut Env, samples: usize) {
        self.gradients.clear();
        self.loss = 0.0;
        for _ in 0..samples {
            if let Some((position, view)) = self.draw_from_memory(shared) {
                self.replay(shared, env, position, &view);
            } else {
                self.next = self.walk(shared, env);
            }
        }
    }

    /// An inherited memory may hold positions that this training must not practise on.
    fn draw_from_memory(&mut self, shared: &Shared) -> Option<(Position, View)> {
        let &Shared { replay, memory, curriculum, .. } = shared;
        let is_due = replay > 0.0 && self.rng.random::<f32>() < replay;
        let position = is_due.then(|| memory.draw(&mut self.rng))??;
        curriculum.allows(position).then(|| (position, curriculum.view(position)))
    }

    /// Learns from a position in the memory: from its top move, which may be new, and known ones.
    fn replay(&mut self, shared: &Shared, env: &mut Env, position: Position, view: &View) {
        let &Shared { arch, network, memory, .. } = shared;
        let (activations, known) = (network.forward(arch, view), memory.get(position));
        let mut moves = network.score_moves(arch, &activations);
        let top = moves.iter().map(|scored| scored.score).fold(f32::MIN, f32::max);
        moves.retain(|scored| scored.score >= top || known.contains(position, scored.white));
        let chosen = choose(&moves, REPLAYED_TRIES, &mut self.rng);
        self.learn(shared, env, &(position, activations), &chosen);
    }

    /// Learns from where the walk has come to or from a new start, and returns where it goes on.
    fn walk(&mut self, shared: &Shared, env: &mut Env) -> Option<Evaluated> {
        let &Shared { arch, network, curriculum, stage, tries, replay, .. } = shared;
        let here = self.next.take().or_else(|| {
            let high_errors = shared.high_error_states;
            let (start, view) =
                curriculum.start(stage, env.problems(), high_errors, &mut self.rng)?;
            Some((start, network.forward(arch, &view)))
        })?;
        let tries = if stage.is_easy() && replay == 0.0 { EASY_FACTOR * tries } else { tries };
        let chosen = choose(&network.score_moves(arch, &here.1), tries, &mut self.rng);
        let best = self.learn(shared, env, &here, &chosen);
        let goes_on = self.rng.random::<f32>() >= RESTART;
        best.filter(|&(next, _)| goes_on && curriculum.allows(next))
    }

    /// Makes a gradient of what the `chosen` moves lead to, unless it cannot pay for them. Returns
    /// the position after the best one, if play goes on there.
    fn learn(
        &mut self,
        shared: &Shared,
        env: &mut Env,
        &(position, ref activations): &Evaluated,
        chosen: &[ScoredMove],
    ) -> Option<Evaluated> {
        let &Shared { arch, network, curriculum, stage, replay, memory, .. } = shared;
        let mut known = (replay > 0.0).then(|| memory.get(position));
        let mut trials = ArrayVec::<_, MOST_TRIALS>::new();
        let (mut least, mut best) = (f32::INFINITY, None);
        for &scored in chosen {
            let cost = match self.play(env, position, scored.white, known.as_mut())? {
                Step::Mate => {
                    best = None;
                    1.0
                }
                Step::Stalemate | Step::RookLost => f32::INFINITY,
                Step::Continues(child) => {
                    let activations = network.forward(arch, &curriculum.view(child));
                    let cost = 1.0 + activations.moves_to_mate();
                    if cost < least {
                        best = Some((child, activations));
                    }
                    cost
                }
            };
            least = least.min(cost);
            trials.push(Trial { scored, cost });
        }

        let error = activations.value - least.min(curriculum.ceiling(stage, position.size()));
        if error > HIGH_ERROR && !stage.is_easy() {
            self.high_error_states.push(position);
        }
        let (loss, outputs) = loss_and_gradient(error, &trials);
        self.loss += f64::from(loss);
        self.gradients.push(shared.backpropagation.gradient(arch, activations, &outputs));
        best
    }

    /// What a move leads to. It is paid for, unless it is among the `known` ones.
    fn play(
        &mut self,
        env: &mut Env,
        position: Position,
        white: Move,
        known: Option<&mut KnownMoves>,
    ) -> Option<Step> {
        let Some(known) = known else { return env.play(position, white) };
        known.get(position, white).or_else(|| {
            let step = env.play(position, white)?;
            known.insert(position, white, step);
            self.discoveries.push((position, *known));
            Some(step)
        })
    }
}

/// A move that was tried.
#[derive(Clone, Copy)]
struct Trial {
    scored: ScoredMove,
    /// The moves to mate by way of it, as far as the network knows; infinite after a draw.
    cost: f32,
}

/// The Huber loss of a value that is `error` too high, plus the cross-entropy between the softmax of
/// the trials' scores and that of their costs. The first trial has the top score.
fn loss_and_gradient(error: f32, trials: &[Trial]) -> (f32, OutputGradient) {
    let least = trials.iter().map(|trial| trial.cost).fold(f32::MAX, f32::min);
    let predicted = |trial: &Trial| exp(trial.scored.score - trials[0].scored.score);
    let wanted = |trial: &Trial| exp((least - trial.cost) / TEMPERATURE);
    let all_predicted: f32 = trials.iter().map(predicted).sum();
    let all_wanted: f32 = trials.iter().map(wanted).sum();
    let mut cross_entropy = libm::logf(all_predicted);
    let by_score = |trial: &Trial| {
        let wanted = wanted(trial) / all_wanted;
        cross_entropy += wanted * (trials[0].scored.score - trial.scored.score);
        (trial.scored, POLICY_WEIGHT * (predicted(trial) / all_predicted - wanted))
    };
    let slope = error.clamp(-1.0, 1.0);
    let gradient = OutputGradient::new(slope, trials.iter().map(by_score));
    (slope * (error - slope / 2.0) + POLICY_WEIGHT * cross_entropy, gradient)
}

/// Nearly e^x for x ≤ 0, as (1 + x/256)^256. The standard library's differs between systems.
fn exp(x: f32) -> f32 {
    (0..8).fold(1.0 + x.max(-30.0) / 256.0, |power, _| power * power)
}

/// The move with the top score, and then others by noisy score, preferring other kinds of move.
fn choose(
    moves: &[ScoredMove],
    tries: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> ArrayVec<ScoredMove, MOST_TRIALS> {
    // A score in fixed point above the move's index: the largest of such keys takes no branch to find.
    const INDICES: usize = MOST_MOVES.next_power_of_two();
    let key = |score: f32| (score.clamp(-1e3, 1e3) * 1024.0) as i32 * INDICES as i32;

    let (mut keys, mut kinds, mut top) = ([i32::MIN / 2; INDICES], [0; INDICES], 0);
    for (index, scored) in moves.iter().enumerate() {
        keys[index] = key(scored.score + EXPLORATION * noise(rng)) + index as i32;
        kinds[index] = i32::from(scored.kind());
        top = if scored.score > moves[top].score { index } else { top };
    }
    let used = moves.len().next_multiple_of(8);
    let mut chosen = ArrayVec::new();
    for _ in 0..tries.min(moves.len()) {
        chosen.push(moves[top]);
        keys[top] = i32::MIN / 2;
        let (kind, mut best) = (kinds[top], i32::MIN);
        for (other, &other_kind) in keys[..used].iter_mut().zip(&kinds) {
            *other -= i32::from(other_kind == kind) * key(SAMENESS_PENALTY);
            best = best.max(*other);
        }
        top = best as usize % INDICES;
    }
    chosen
}

/// Nearly exponential: the bits of a float are a straight-line fit to its binary logarithm.
fn noise(rng: &mut Xoshiro256PlusPlus) -> f32 {
    let uniform = 1.0 - rng.random::<f32>();
    (1_f32.to_bits() - uniform.to_bits()) as i32 as f32 / (1 << 23) as f32
}
