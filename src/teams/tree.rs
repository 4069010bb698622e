//! The exact search of all sequences of crossovers and deletions.

use indexmap::IndexSet;
use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use crate::teams::board::Front;
use crate::teams::{Board, Operation, Piece, Score, Square};

/// A board as its pieces in reading order, so that a large, sparse board costs little.
type Pieces = Box<[(Square, Piece)]>;

/// The levels of the tree of boards, from level 1 downwards.
///
/// A board's children are its crossovers and one deletion per piece. Level `d` holds the boards
/// reached by exactly `d` operations, and equal boards are searched once.
#[derive(Debug)]
pub(crate) struct Tree {
    blank: Board,
    depth: usize,
    census: Census,
    deepest: IndexSet<Pieces, FxBuildHasher>,
    /// For each level and each of its boards, how it was first reached.
    steps: Vec<Vec<Step>>,
}

#[derive(Debug, Clone, Copy)]
struct Step {
    parent: usize,
    operation: Operation,
}

/// What one level of a [`Tree`] holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Level {
    /// The number of operations from the root.
    pub depth: usize,
    /// The number of sequences of that many operations. Thirty levels below the example, it no
    /// longer fits in 128 bits.
    pub nodes: BigUint,
    /// The number of different boards that they lead to.
    pub distinct: usize,
    /// The Pareto front, never empty: the fewest attacks first, the strongest weakest team last.
    pub front: Vec<Reached>,
}

/// A board on a level's front, and a way to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Reached {
    /// Its objectives.
    pub score: Score,
    /// The board.
    pub board: Board,
    /// The operations that lead to it from the root. Of all sequences with this score it is the
    /// first, when horizontal crossovers come before vertical ones, and those before deletions.
    pub path: Vec<Operation>,
}

impl Reached {
    /// The path with spaces between its operations.
    pub(crate) fn spelt_path(&self) -> String {
        self.path.iter().join(" ")
    }
}

/// A tree that could outgrow its memory.
#[derive(Debug, thiserror::Error)]
#[error("a tree of depth {depth} may not fit in {mebibytes} MiB; depth {fits} would")]
pub(crate) struct TooLarge {
    depth: usize,
    mebibytes: usize,
    /// The greatest depth that fits.
    fits: usize,
}

impl Tree {
    /// The tree below `root`, down to level `depth`. Each level is searched when it is asked for.
    pub(crate) fn new(root: &Board, depth: usize, mebibytes: usize) -> Result<Self, TooLarge> {
        let pieces: Pieces = root.pieces().collect();
        let census = Census::new(root.size(), pieces.len());
        let fits = census.deepest_within(mebibytes, depth);
        if fits < depth {
            return Err(TooLarge { depth, mebibytes, fits });
        }
        let deepest = IndexSet::from_iter([pieces]);
        Ok(Self { blank: root.cleared(), depth, census, deepest, steps: Vec::new() })
    }

    fn descend(&mut self) {
        let size = self.blank.size();
        let (mut children, mut steps) = (IndexSet::<Pieces, _>::default(), Vec::new());
        let mut child = Vec::new();
        for (parent, pieces) in self.deepest.iter().enumerate() {
            let cuts = 1..size as u8;
            let operations = (cuts.clone().map(Operation::Horizontal))
                .chain(cuts.map(Operation::Vertical))
                .chain(pieces.iter().map(|&(square, _)| Operation::Delete(square)));
            for operation in operations {
                let moved = |&(square, piece)| Some((operation.destination(square, size)?, piece));
                child.clear();
                child.extend(pieces.iter().filter_map(moved));
                child.sort_unstable_by_key(|&(square, _)| square);
                if !children.contains(child.as_slice()) {
                    children.insert(child.as_slice().into());
                    steps.push(Step { parent, operation });
                }
            }
        }
        self.deepest = children;
        self.steps.push(steps);
    }

    fn board(&self, index: usize) -> Board {
        let mut board = self.blank.clone();
        for &(square, piece) in &self.deepest[index] {
            board.place(square, piece).expect("operations keep pieces on their board");
        }
        board
    }

    fn path(&self, mut index: usize) -> Vec<Operation> {
        let mut path = Vec::with_capacity(self.steps.len());
        for level in self.steps.iter().rev() {
            path.push(level[index].operation);
            index = level[index].parent;
        }
        path.reverse();
        path
    }
}

impl Iterator for Tree {
    type Item = Level;

    fn next(&mut self) -> Option<Level> {
        if self.steps.len() == self.depth {
            return None;
        }
        self.descend();
        let mut front = Front::new();
        for index in 0..self.deepest.len() {
            front.offer(self.board(index).score(), || index);
        }
        let reached = |(score, i)| Reached { score, board: self.board(i), path: self.path(i) };
        Some(Level {
            depth: self.steps.len(),
            distinct: self.deepest.len(),
            front: front.points().iter().copied().map(reached).collect(),
            nodes: self.census.descend(),
        })
    }
}

/// What the set of a level spends on a board besides its pieces, room for growth included.
const BYTES_PER_ENTRY: usize = 96;

/// Counts nodes level by level: how many children a node has depends only on its number of pieces.
#[derive(Debug)]
struct Census {
    size: usize,
    pieces: usize,
    /// The nodes of the current level, by the number of pieces that they have lost.
    nodes: Vec<BigUint>,
}

impl Census {
    fn new(size: usize, pieces: usize) -> Self {
        let mut nodes = vec![BigUint::ZERO; pieces + 1];
        nodes[0] += 1_u8;
        Self { size, pieces, nodes }
    }

    /// Moves to the next level and counts its nodes.
    fn descend(&mut self) -> BigUint {
        let crossovers = self.crossovers();
        for lost in (1..=self.pieces).rev() {
            self.nodes[lost] =
                &self.nodes[lost] * crossovers + &self.nodes[lost - 1] * (self.pieces - lost + 1);
        }
        self.nodes[0] *= crossovers;
        self.nodes.iter().sum()
    }

    /// The greatest depth, up to `wanted`, that is sure to fit.
    ///
    /// The search holds the boards of two levels, and the steps of all. Each level is also charged
    /// for a path to it, which keeps the depth of even the smallest tree within reason.
    fn deepest_within(&self, mebibytes: usize, wanted: usize) -> usize {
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn points(front: &[Reached]) -> Vec<(usize, f64)> {
        front.iter().map(|point| (point.score.attacks, point.score.weakest.points())).collect()
    }

    #[test]
    fn the_tree_of_the_example_is_the_known_one() {
        let fronts: [&[(usize, f64)]; 5] = [
            &[(14, 5.0), (15, 10.0)],
            &[(10, 0.0), (11, 9.75), (12, 10.0)],
            &[(7, 0.0), (8, 5.0), (9, 10.0)],
            &[(4, 0.0), (6, 5.0), (7, 9.75), (8, 10.0)],
            &[(2, 0.0), (3, 3.25), (4, 5.0), (5, 6.5), (7, 9.75), (8, 10.0)],
        ];
        let levels: Vec<_> = Tree::new(&Board::example(), 5, 256).unwrap().collect();
        let nodes: Vec<_> = levels.iter().map(|level| level.nodes.to_string()).collect();
        let distinct: Vec<_> = levels.iter().map(|level| level.distinct).collect();
        assert_eq!(nodes, ["26", "664", "16664", "411160", "9978704"]);
        assert_eq!(distinct, [26, 298, 1976, 8631, 26858]);
        for (level, front) in levels.iter().zip(fronts) {
            assert_eq!(points(&level.front), front);
            for point in &level.front {
                let replayed =
                    point.path.iter().try_fold(Board::example(), |board, &op| board.apply(op));
                assert_eq!(replayed.as_ref(), Ok(&point.board));
                assert_eq!((point.path.len(), point.board.score()), (level.depth, point.score));
            }
        }
    }

    #[test]
    fn the_tree_of_a_symmetric_root_is_that_of_plain_enumeration() {
        let root = Board::read("RQ . RQ . / . GN . GN / RQ . RQ . / . . . .", Some(2)).unwrap();
        let mut nodes = vec![root.clone()];
        for level in Tree::new(&root, 4, 64).unwrap() {
            let children = |board: &Board| -> Vec<Board> {
                let cuts =
                    (1..4).flat_map(|cut| [Operation::Horizontal(cut), Operation::Vertical(cut)]);
                let deletions = board.pieces().map(|(square, _)| Operation::Delete(square));
                cuts.chain(deletions).map(|operation| board.apply(operation).unwrap()).collect()
            };
            nodes = nodes.iter().flat_map(children).collect();
            assert_eq!(level.nodes.to_string(), nodes.len().to_string());
            assert_eq!(level.distinct, nodes.iter().collect::<HashSet<_>>().len());
        }
    }

    #[test]
    fn a_tree_too_large_is_refused_with_a_depth_that_fits() {
        let Err(TooLarge { fits, .. }) = Tree::new(&Board::example(), usize::MAX, 1) else {
            panic!("no memory holds that tree");
        };
        assert_eq!(Tree::new(&Board::example(), fits, 1).unwrap().count(), fits);
        assert!(Tree::new(&Board::example(), fits + 1, 1).is_err());
    }
}
