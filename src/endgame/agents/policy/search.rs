//! Best-first search with partial expansion, led by the policy network.
//!
//! The open list holds a position with the next of its moves in the network's ranking, so each step
//! generates one child. As in limited discrepancy search, a line pays for leaving the first choices.
//! After a mate the search goes on briefly, where the values promise a shorter one.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;
use pulp::Arch;

use super::network::{Network, ScoredMove, View};
use crate::endgame::rules::{MOST_MOVES, Move};
use crate::endgame::search::{Halt, NodeId, Search, Tried};

/// In moves: what a move pays for each unit of score below the first choice, and for each rank.
const PENALTY_PER_SCORE: f32 = 0.1;
const PENALTY_PER_RANK: f32 = 0.05;
/// The share of a move's penalty that passes to the moves after it.
const INHERITED_PENALTY: f32 = 0.5;
/// As A*'s weight. Just above 1, it carries a line on to its end.
const WEIGHT: f32 = 1.1;
/// With no mate after so many positions for each move of the start's value, the values are
/// misleading, and the search follows first choices for a while.
const PATIENCE: f32 = 4.0;
/// Those lines end at so many moves for each line of the board, beyond any shortest mate.
const LONGEST_DIVE: u32 = 4;
/// With a mate in sight, a line must promise to be shorter by this, over the side of the board. The
/// larger the board, the less sure the values, and the more a faint promise is worth.
const LEAST_GAIN: f32 = 2.4;
/// The search then ends at so many positions for each move of that mate and each line of the board.
const MOST_EFFORT: f32 = 0.5;

pub(super) fn search(search: &mut Search, network: &Network) -> Result<(), Halt> {
    let mut ranker = Ranker { network, arch: Arch::new(), last: None, moves: ArrayVec::new() };
    let start = ranker.open(search, search.start(), 0.0);
    let patience = PATIENCE * start.value;
    let side = search.rules().size.get();
    let longest_dive = LONGEST_DIVE * u32::from(side);
    let (least_gain, most_per_move) = (LEAST_GAIN / f32::from(side), MOST_EFFORT * f32::from(side));
    // For each node, the depth at which it was last opened.
    let mut depths = vec![0];
    let (mut open, mut dive) = (BinaryHeap::from([start]), None);

    while let Some(candidate) = dive.take().or_else(|| open.pop()) {
        if let Some(moves) = search.shortest_mate() {
            if search.generated() as f32 >= most_per_move * moves as f32 {
                break;
            } else if candidate.length() > moves as f32 - least_gain {
                continue;
            }
        }
        if !search.could_improve(candidate.node) {
            continue;
        }
        let (white, sibling) = ranker.next_move(search, candidate);
        open.extend(sibling);
        let Tried::Continues(child) = search.try_move(candidate.node, white)? else {
            continue;
        };
        depths.resize(depths.len().max(child.index() + 1), u32::MAX);
        if search.depth(child) < depths[child.index()] && !search.is_held_out(child) {
            depths[child.index()] = search.depth(child);
            let child = ranker.open(search, child, INHERITED_PENALTY * candidate.penalty);
            let is_lost = search.shortest_mate().is_none() && search.generated() as f32 >= patience;
            if is_lost && child.depth < longest_dive {
                dive = Some(child);
            } else {
                open.push(child);
            }
        }
    }
    Ok(())
}

/// A position, standing for the best of its moves that have not been tried.
#[derive(Clone, Copy)]
struct Candidate {
    node: NodeId,
    depth: u32,
    value: f32,
    inherited: f32,
    /// The move's own, and what it has inherited.
    penalty: f32,
    /// A bit for each move, in the order in which the network lists them.
    tried: u64,
}

impl Candidate {
    /// The mate that it promises, from the start.
    fn length(&self) -> f32 {
        self.depth as f32 + self.value + self.penalty
    }

    /// The shortest first, and then the newest.
    fn priority(&self) -> impl Ord + use<> {
        let cost = self.length() + (WEIGHT - 1.0) * self.value;
        // Positive floats are in the order of their bits.
        (Reverse(cost.to_bits()), self.node, Reverse(self.depth))
    }
}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.priority().cmp(&other.priority())
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

/// The network, with its scores for the last position. To keep those of every position would take
/// ten times the memory, and most moves are tried straight after their position is generated.
struct Ranker<'a> {
    network: &'a Network,
    arch: Arch,
    last: Option<NodeId>,
    moves: ArrayVec<ScoredMove, MOST_MOVES>,
}

impl Ranker<'_> {
    /// Scores the moves of `node`, and returns its value.
    fn evaluate(&mut self, search: &Search, node: NodeId) -> f32 {
        let view = View::new(search.rules(), search.position(node));
        let activations = self.network.forward(self.arch, &view);
        (self.last, self.moves) = (Some(node), self.network.score_moves(self.arch, &activations));
        activations.moves_to_mate()
    }

    fn open(&mut self, search: &Search, node: NodeId, inherited: f32) -> Candidate {
        let (depth, value) = (search.depth(node), self.evaluate(search, node));
        Candidate { node, depth, value, inherited, penalty: inherited, tried: 0 }
    }

    /// The move that `candidate` stands for, and the candidate for the one after it.
    fn next_move(&mut self, search: &Search, candidate: Candidate) -> (Move, Option<Candidate>) {
        if self.last != Some(candidate.node) {
            self.evaluate(search, candidate.node);
        }
        let best = |tried: u64| {
            let untried = self.moves.iter().enumerate().filter(|(at, _)| tried >> at & 1 == 0);
            untried.reduce(|best, next| if next.1.score > best.1.score { next } else { best })
        };
        let (at, scored) = best(candidate.tried).expect("a candidate has an untried move");
        let tried = candidate.tried | 1 << at;
        let top = self.moves.iter().map(|scored| scored.score).fold(f32::MIN, f32::max);
        let sibling = best(tried).map(|(_, next)| {
            let own = PENALTY_PER_SCORE * (top - next.score)
                + PENALTY_PER_RANK * tried.count_ones() as f32;
            Candidate { penalty: candidate.inherited + own, tried, ..candidate }
        });
        (scored.white, sibling)
    }
}
