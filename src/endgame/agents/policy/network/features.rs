//! The network's inputs, and the outputs that name a move. No shape depends on the board's size.
//!
//! All of them describe the position as it stands. None says what a move leads to.

use crate::endgame::rules::{Defender, Move, Piece, Placement, Position, Rules, Square};
use crate::endgame::search::Tuple;

/// A column and a row, from 0.
type Point = [i32; 2];

#[inline]
const fn point(square: Square) -> Point {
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

/// A position as the network sees it: turned and mirrored, so that like positions look alike.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    /// The mirror image.
    pub(super) image: Position,
    /// The axes that were flipped, if the defender can tell.
    flips: [bool; 2],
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
    fn centre(&self) -> Point {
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

pub(super) const TUPLES: usize = 16;
pub(super) const DISTANCES: usize = 7;
pub(super) const MOVE_OUTPUTS: usize = 80;

/// The outputs of the king's nine steps come first, and then those of the rook along each axis.
const KING_OUTPUTS: usize = 9;
const OUTPUTS_PER_AXIS: usize = 33;
/// A king's step has one output of its own, and shares these.
const ANY_KING_STEP: [u8; 3] = [77, 78, 79];

#[derive(Debug, Clone, Copy)]
pub(super) struct Features {
    /// The row that the position selects in each table.
    pub rows: [u16; TUPLES],
    pub distances: [f32; DISTANCES],
}

impl Features {
    #[inline(always)]
    pub(super) fn of(view: &View) -> Self {
        let ([king, _, black], centre) = (pieces(view), view.centre());
        let mut features = Self { rows: [0; TUPLES], distances: [0.0; DISTANCES] };
        for (row, tuple) in features.rows.iter_mut().zip(tuples(view)) {
            *row = tuple.value as u16;
        }
        // The tuples are clamped; these go on to the end of any board.
        let distances = [
            black[0] - centre[0],
            black[1] - centre[1],
            king[0] - centre[0],
            king[1] - centre[1],
            (king[0] - black[0]).abs(),
            (king[1] - black[1]).abs(),
            view.image.size().side() - 12,
        ];
        for (input, lines) in features.distances.iter_mut().zip(distances) {
            *input = 0.25 * lines as f32;
        }
        features
    }

    /// The rows in each table, which are the same for any `view`.
    pub(super) fn table_sizes(view: &View) -> [usize; TUPLES] {
        tuples(view).map(|tuple| tuple.values as usize)
    }
}

#[inline]
fn pieces(View { image, .. }: &View) -> [Point; 3] {
    [point(image.white_king()), point(image.rook()), point(image.black_king())]
}

#[inline(always)]
fn tuples(view: &View) -> [Tuple; TUPLES] {
    let ([king, rook, black], centre) = (pieces(view), view.centre());
    let side = view.image.size().side();
    let along = |axis: usize, a: Point, b: Point, reach| Tuple::clamped(a[axis] - b[axis], reach);
    let offset = |a, b, reach| along(0, a, b, reach).and(along(1, a, b, reach));
    let edge = |line, reach| Tuple::edge(line, side, reach);
    let edges = |[column, row]: Point, reach| edge(column, reach).and(edge(row, reach));
    let flip = |axis: usize| Tuple::new(view.flips[axis].into(), 2);
    let flips = flip(0).and(flip(1));
    let odd = |at: Point, axis: usize| Tuple::new((at[axis] - centre[axis]) & 1, 2);
    let drive = |axis: usize| {
        edge(black[axis], 3).and(along(axis, king, black, 3)).and(along(axis, rook, black, 2))
    };
    let middle = |axis| {
        let white = along(axis, rook, centre, 3).and(along(axis, king, centre, 3));
        along(axis, black, centre, 4).and(white).and(flip(axis))
    };
    [
        offset(king, black, 7),
        offset(rook, king, 3),
        offset(rook, black, 4).and(flips),
        offset(rook, black, 8),
        offset(black, centre, 7).and(flips),
        offset(king, centre, 7),
        offset(rook, centre, 3),
        edges(black, 5),
        edges(king, 5),
        edges(rook, 2),
        drive(0),
        drive(1),
        middle(0),
        middle(1),
        offset(king, black, 3).and(offset(rook, black, 2)),
        odd(black, 0).and(odd(black, 1)).and(odd(king, 0)).and(odd(king, 1)).and(flips),
    ]
}

/// The outputs whose sum is the score of a move in the image.
///
/// A king's step is named by its direction. A rook's move is named by its target line, counted from
/// the black king, the white king, the centre and the nearer edge.
#[inline(always)]
pub(super) fn move_outputs(view: &View, white: Move) -> [u8; 4] {
    let ([king, rook, black], to) = (pieces(view), point(white.to));
    if white.piece == Piece::King {
        let direction = 3 * (to[1] - king[1] + 1) + to[0] - king[0] + 1;
        return [direction as u8, ANY_KING_STEP[0], ANY_KING_STEP[1], ANY_KING_STEP[2]];
    }
    let axis = usize::from(to[0] == rook[0]);
    let mut first = KING_OUTPUTS + OUTPUTS_PER_AXIS * axis;
    let mut output = |name: Tuple| {
        first += name.values as usize;
        (first as u32 - name.values + name.value) as u8
    };
    [
        output(Tuple::clamped(to[axis] - black[axis], 6)),
        output(Tuple::clamped(to[axis] - king[axis], 3)),
        output(Tuple::clamped(to[axis] - view.centre()[axis], 3)),
        output(Tuple::edge(to[axis], view.image.size().side(), 2)),
    ]
}

/// Equal for rook moves along one axis that end well to the same side of Black, which are much alike.
#[inline]
pub(super) fn move_kind(outputs: [u8; 4]) -> u8 {
    let Some(rook) = outputs[0].checked_sub(KING_OUTPUTS as u8) else { return outputs[0] };
    let from_black = rook % OUTPUTS_PER_AXIS as u8;
    outputs[0] - from_black + from_black.clamp(4, 8)
}
