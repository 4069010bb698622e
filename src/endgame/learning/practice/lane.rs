//! A lane of practice: walks towards mate, trying a few moves of each position on the way.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use pulp::Arch;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::curriculum::{Curriculum, Stage};
use super::loss::{self, Trial};
use crate::endgame::network::{Backpropagation, Evaluation, Gradient, Network, ScoredMove};
use crate::endgame::rules::MOST_MOVES;
use crate::endgame::search::Counter;
use crate::endgame::{Position, Step};

const TRIES: usize = 5;
/// Until the ranking means something, it takes more tries to come across a mate.
const EASY_TRIES: usize = 10;
/// The scale of the noise on the scores, when the moves to try are chosen.
const EXPLORATION: f32 = 0.8;
/// What a move's score loses for each move of its kind that has been chosen.
const SAMENESS_PENALTY: f32 = 2.0;
/// The chance that a walk ends after a sample, so that far positions get their share.
const RESTART: f32 = 0.25;
/// In moves: a position whose best try is this much better than its value is a surprise.
const SURPRISE: f32 = 0.4;

/// All that the lanes share during one batch.
pub(super) struct Shared<'a> {
    pub arch: Arch,
    pub network: &'a Network,
    pub backpropagation: &'a Backpropagation,
    pub curriculum: &'a Curriculum,
    pub stage: Stage,
    pub surprises: &'a VecDeque<Position>,
}

/// Aligned so that threads share no cache line.
#[repr(align(128))]
pub(super) struct Lane {
    rng: Xoshiro256PlusPlus,
    /// Where the walk has come to.
    next: Option<(Position, Evaluation)>,
    pub counter: Counter,
    /// Those of the last batch.
    pub gradients: Vec<Gradient>,
    pub surprises: Vec<Position>,
}

impl Lane {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            next: None,
            counter: Counter::new(u32::MAX),
            gradients: Vec::new(),
            surprises: Vec::new(),
        }
    }

    /// Takes its `samples` of a batch.
    pub(super) fn practise(&mut self, shared: &Shared, samples: usize) {
        self.gradients.clear();
        for _ in 0..samples {
            self.sample(shared);
        }
    }

    /// Does nothing if it finds no position that may be learnt from.
    fn sample(&mut self, shared: &Shared) -> Option<()> {
        let &Shared { arch, network, curriculum, stage, .. } = shared;
        let (position, evaluation) = self.next.take().or_else(|| {
            let (start, view) = curriculum.start(stage, shared.surprises, &mut self.rng)?;
            Some((start, network.evaluate(arch, &view)))
        })?;
        let game = curriculum.game(position.size());
        let tries = if stage.is_easy() { EASY_TRIES } else { TRIES };

        let mut trials = ArrayVec::<_, EASY_TRIES>::new();
        let mut least = f32::INFINITY;
        for scored in choose(&network.score_moves(arch, &evaluation), tries, &mut self.rng) {
            let cost = match self.counter.play(game, position, scored.white).ok()? {
                Step::Mate => {
                    self.next = None;
                    1.0
                }
                Step::Stalemate | Step::RookLost => f32::INFINITY,
                Step::Continues(child) => {
                    let evaluation = network.evaluate(arch, &curriculum.view(child));
                    let cost = 1.0 + evaluation.moves_to_mate();
                    if cost < least {
                        self.next = Some((child, evaluation));
                    }
                    cost
                }
            };
            least = least.min(cost);
            trials.push(Trial { scored, cost });
        }
        let is_held_out = |(_, next): &(_, Evaluation)| !curriculum.allows(&next.view);
        if self.rng.random::<f32>() < RESTART || self.next.as_ref().is_some_and(is_held_out) {
            self.next = None;
        }

        let error = evaluation.value - least.min(curriculum.ceiling(stage, position.size()));
        if error > SURPRISE && !stage.is_easy() {
            self.surprises.push(position);
        }
        let outputs = loss::gradient(error, &trials);
        self.gradients.push(shared.backpropagation.gradient(arch, &evaluation, &outputs));
        Some(())
    }
}

/// The move with the top score, and then others by noisy score, preferring other kinds of move.
fn choose(
    moves: &[ScoredMove],
    tries: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> ArrayVec<ScoredMove, EASY_TRIES> {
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
