//! The network's inputs, and the outputs that name a move. No shape depends on the board's size.
//!
//! All of them describe the position as it stands. None says what a move leads to.

use super::view::{Point, View, point};
use crate::endgame::search::tuple::Tuple;
use crate::endgame::{Move, Piece};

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
