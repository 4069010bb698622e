//! A position as the network sees it: turned and mirrored, so that like positions look alike.

use crate::endgame::rules::Placement;
use crate::endgame::{Defender, Move, Position, Rules, Square};

/// A column and a row, from 0.
pub(super) type Point = [i32; 2];

#[inline]
pub(super) const fn point(square: Square) -> Point {
    [square.column(), square.row()]
}

/// One of the board's eight symmetries: flips along the axes, and then perhaps a transposition.
#[derive(Debug, Clone, Copy)]
struct Symmetry {
    last: i32,
    flips: [bool; 2],
    transposes: bool,
}

impl Symmetry {
    /// The one that puts the origin of `rules` at the top left, with `x` as the column.
    #[inline]
    fn of_origin(rules: Rules) -> Self {
        let (x, y) = rules.pair(Square::at(0, 0));
        let transposes = rules.pair(Square::at(1, 0)).0 == x;
        let flips = swapped([x != 1, y != 1], transposes);
        Self { last: rules.size.side() - 1, flips, transposes }
    }

    #[inline]
    fn then_flip(self, flips: [bool; 2]) -> Self {
        let [columns, rows] = swapped(flips, self.transposes);
        Self { flips: [self.flips[0] ^ columns, self.flips[1] ^ rows], ..self }
    }

    #[inline]
    fn flip(self, [column, row]: Point) -> Point {
        let along = |axis: usize, line| if self.flips[axis] { self.last - line } else { line };
        [along(0, column), along(1, row)]
    }

    /// The white king, the rook and the black king.
    #[inline]
    fn pieces(self, position: Position) -> [Point; 3] {
        let image = |square| swapped(self.flip(point(square)), self.transposes);
        [image(position.white_king()), image(position.rook()), image(position.black_king())]
    }
}

#[inline]
const fn swapped<T: Copy>([a, b]: [T; 2], swap: bool) -> [T; 2] {
    if swap { [b, a] } else { [a, b] }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    /// The mirror image.
    pub(super) image: Position,
    /// The axes that were flipped, if the defender can tell.
    pub(super) flips: [bool; 2],
    symmetry: Symmetry,
}

impl View {
    /// The board of `rules` does not matter.
    #[inline]
    pub(crate) fn new(rules: Rules, position: Position) -> Self {
        let upright = Symmetry::of_origin(Rules { size: position.size(), ..rules });
        let [king, rook, black] = upright.pieces(position);
        let (symmetry, flips) = match rules.defender {
            // The white king comes to stand right of and below Black. The script is not quite
            // symmetric, so the flips are an input.
            Defender::Scripted => {
                let flip = |axis: usize| (king[axis], rook[axis]) < (black[axis], black[axis]);
                (upright.then_flip([flip(0), flip(1)]), [flip(0), flip(1)])
            }
            // Chess is symmetric: Black comes to stand in one eighth of the board.
            Defender::Perfect => {
                let folded = upright.then_flip(black.map(|line| 2 * line > upright.last));
                let [king, rook, black] = folded.pieces(position);
                let beyond_diagonal = (black[0], king[0], rook[0]) > (black[1], king[1], rook[1]);
                (Symmetry { transposes: folded.transposes ^ beyond_diagonal, ..folded }, [false; 2])
            }
        };
        let [king, rook, black] = symmetry.pieces(position);
        let at = |[column, row]: Point| Square::at(column, row);
        let placement = Placement { white_king: at(king), rook: at(rook), black_king: at(black) };
        Self { image: Position::trusted(position.size(), placement.key()), flips, symmetry }
    }

    /// Equal for just those positions that the network cannot tell apart.
    #[cfg(test)]
    pub(crate) const fn identity(&self) -> (Position, [bool; 2]) {
        (self.image, self.flips)
    }

    /// The square that the script heads for.
    #[inline]
    pub(super) fn centre(&self) -> Point {
        let side = self.image.size().side();
        let along = |axis: usize| (side - i32::from(self.flips[axis])) / 2;
        [along(0), along(1)]
    }

    /// The move on the real board that is `white` in the image.
    #[inline]
    pub(super) fn real(&self, white: Move) -> Move {
        let [column, row] = self.symmetry.flip(swapped(point(white.to), self.symmetry.transposes));
        Move { to: Square::at(column, row), ..white }
    }
}
