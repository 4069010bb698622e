//! Carrying a front to a board of another size.

use crate::teams::Board;
use crate::teams::board::Front;

/// About this many boards are carried over. Neighbours on a front are much alike.
const BOARDS: usize = 16;

/// A board of another size's front, resampled by nearest neighbour.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Scaled {
    /// The attacks that suit it: borders, and so attacks, grow with the side.
    pub attacks: usize,
    pub board: Board,
}

/// Boards from all along `front`, both ends included, at the size of `game`.
pub(crate) fn scale(front: &Front<Board>, game: &Board) -> Vec<Scaled> {
    let points = front.points();
    let count = points.len().min(BOARDS);
    let scaled = |at: usize| {
        let (score, board) = &points[at * (points.len() - 1) / (count - 1).max(1)];
        let (old, new) = (board.size(), game.size());
        let nearest = |line: usize| (2 * line + 1) * old / (2 * new);
        Scaled {
            attacks: score.attacks * new / old,
            board: game
                .filled(|square| board.cells[nearest(square / new) * old + nearest(square % new)]),
        }
    };
    (0..count).map(scaled).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_becomes_a_block_and_a_block_a_square() {
        let small = Board::read("RQ --/-- GN", Some(2)).unwrap();
        let large = Board::read("RQ RQ . ./RQ RQ . ./. . GN GN/. . GN GN", Some(2)).unwrap();
        for (from, to) in [(&small, &large), (&large, &small)] {
            let mut front = Front::new();
            front.offer(from.score(), || from.clone());
            assert_eq!(scale(&front, &to.cleared())[0].board, *to);
        }
    }
}
