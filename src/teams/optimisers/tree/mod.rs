//! The exact search of all sequences of crossovers and deletions.

mod census;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use self::census::Census;
pub use self::census::NodeCount;
use crate::teams::board::Front;
use crate::teams::{Board, Error, Operation, Piece, Score, Square};

/// A board as its pieces in reading order, so that a large, sparse board costs little.
type Pieces = Box<[(Square, Piece)]>;

/// The levels of the tree of boards, from level 1 downwards.
///
/// A board's children are its crossovers and one deletion per piece. Level `d` holds the boards
/// reached by exactly `d` operations, and equal boards are searched once.
///
/// ```
/// use rooklab::teams::{Board, Tree};
///
/// let levels: Vec<_> = Tree::new(&Board::example(), 2, 64)?.collect();
/// assert_eq!((levels[1].nodes.to_string(), levels[1].distinct), ("664".into(), 298));
/// assert_eq!(levels[1].front[0].score.attacks, 10);
/// # Ok::<(), rooklab::teams::Error>(())
/// ```
#[derive(Debug)]
pub struct Tree {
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
#[non_exhaustive]
pub struct Level {
    /// The number of operations from the root.
    pub depth: usize,
    /// The number of sequences of that many operations.
    pub nodes: NodeCount,
    /// The number of different boards that they lead to.
    pub distinct: usize,
    /// The Pareto front, never empty: the fewest attacks first, the strongest weakest team last.
    pub front: Vec<Reached>,
}

/// A board on a level's front, and a way to it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reached {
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
        self.path.iter().map(Operation::to_string).collect::<Vec<_>>().join(" ")
    }
}

impl Tree {
    /// The tree below `root`, down to level `depth`. Each level is searched when it is asked for.
    ///
    /// # Errors
    ///
    /// If the search could need more than `mebibytes` of memory.
    pub fn new(root: &Board, depth: usize, mebibytes: usize) -> Result<Self, Error> {
        let pieces: Pieces = root.pieces().collect();
        let census = Census::new(root.size(), pieces.len());
        let fits = census.deepest_within(mebibytes, depth);
        if fits < depth {
            return Err(Error::TreeTooLarge { depth, mebibytes, fits });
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
            front: front.into_points().into_iter().map(reached).collect(),
            nodes: self.census.descend(),
        })
    }
}
