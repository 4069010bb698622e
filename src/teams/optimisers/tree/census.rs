//! How large a tree is, known without searching it.

use std::fmt;

use num_bigint::BigUint;

use super::{Piece, Square, Step};

/// What the set of a level spends on a board besides its pieces, room for growth included.
const BYTES_PER_ENTRY: usize = 96;

/// An exact number of nodes. Thirty levels below the example, it no longer fits in 128 bits.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeCount(BigUint);

impl fmt::Display for NodeCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Counts nodes level by level: how many children a node has depends only on its number of pieces.
#[derive(Debug)]
pub(super) struct Census {
    size: usize,
    pieces: usize,
    /// The nodes of the current level, by the number of pieces that they have lost.
    nodes: Vec<BigUint>,
}

impl Census {
    pub(super) fn new(size: usize, pieces: usize) -> Self {
        let mut nodes = vec![BigUint::ZERO; pieces + 1];
        nodes[0] += 1_u8;
        Self { size, pieces, nodes }
    }

    /// Moves to the next level and counts its nodes.
    pub(super) fn descend(&mut self) -> NodeCount {
        let crossovers = self.crossovers();
        for lost in (1..=self.pieces).rev() {
            self.nodes[lost] =
                &self.nodes[lost] * crossovers + &self.nodes[lost - 1] * (self.pieces - lost + 1);
        }
        self.nodes[0] *= crossovers;
        NodeCount(self.nodes.iter().sum())
    }

    /// The greatest depth, up to `wanted`, that is sure to fit.
    ///
    /// The search holds the boards of two levels, and the steps of all. Each level is also charged
    /// for a path to it, which keeps the depth of even the smallest tree within reason.
    pub(super) fn deepest_within(&self, mebibytes: usize, wanted: usize) -> usize {
        let limit = mebibytes as f64 * f64::from(1 << 20);
        let board_bytes = (BYTES_PER_ENTRY + self.pieces * size_of::<(Square, Piece)>()) as f64;
        let (mut above, mut steps) = (1.0, 0.0);
        let fitting = (1..=wanted).take_while(|&depth| {
            let boards = self.most_boards(depth);
            steps += boards + depth as f64;
            let bytes = (above + boards) * board_bytes + steps * size_of::<Step>() as f64;
            above = boards;
            bytes <= limit
        });
        fitting.count()
    }

    /// A bound on a level's distinct boards: each is a cyclic shift of a subset of the root.
    fn most_boards(&self, depth: usize) -> f64 {
        let (mut boards, mut subsets) = (0.0, 1.0);
        for lost in 0..=depth.min(self.pieces) {
            let shifts = match depth - lost {
                0 => 1,
                1 => self.crossovers(),
                _ => self.size * self.size,
            };
            boards += subsets * shifts as f64;
            subsets *= (self.pieces - lost) as f64 / (lost + 1) as f64;
        }
        boards
    }

    fn crossovers(&self) -> usize {
        2 * (self.size - 1)
    }
}
