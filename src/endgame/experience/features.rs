//! The features of the model: small tuples of coordinates, each value of which has its own weight.

use std::array;

use crate::endgame::rules::Placement;
use crate::endgame::tuple::Tuple;
use crate::endgame::{Defender, Position, Rules, Square};

const GROUPS: usize = 8;

/// The weights that a position selects, one from each group.
pub(crate) type Active = [u32; GROUPS];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Features {
    side: i32,
    /// Chess looks the same in a mirror; the scripted defender's formula does not.
    symmetric: bool,
    /// The index of each group's first weight.
    starts: Active,
    len: usize,
}

impl Features {
    /// Stored with each model. Change it whenever a position would select other weights.
    pub(super) const NAME: &str = "tuples-1";

    pub(super) fn new(rules: Rules) -> Self {
        let side = rules.size.side();
        let mut len = 0;
        let starts = tuples(side, Placement::from_key(0)).map(|tuple| {
            len += tuple.values;
            len - tuple.values
        });
        Self { side, symmetric: rules.defender == Defender::Perfect, starts, len: len as usize }
    }

    /// The number of weights.
    pub(super) const fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn of(&self, position: Position) -> Active {
        let placement = position.placement();
        let placement = if self.symmetric { self.canonical(placement) } else { placement };
        let tuples = tuples(self.side, placement);
        array::from_fn(|group| self.starts[group] + tuples[group].value)
    }

    /// The mirror image that has the black king in the top left quarter, on or above its diagonal.
    #[inline]
    fn canonical(&self, Placement { white_king, rook, black_king }: Placement) -> Placement {
        let last = self.side - 1;
        let fold = |line: i32, black: i32| if 2 * black > last { last - line } else { line };
        let folded = [white_king, rook, black_king].map(|square| {
            (fold(square.column(), black_king.column()), fold(square.row(), black_king.row()))
        });
        let [king, _, black] = folded;
        let transposed = (black.1, king.1) > (black.0, king.0);
        let [white_king, rook, black_king] =
            folded.map(|(x, y)| if transposed { Square::at(y, x) } else { Square::at(x, y) });
        Placement { white_king, rook, black_king }
    }
}

/// Groups with exact squares are precise; those with offsets carry over to the rest of the board.
#[inline]
fn tuples(side: i32, placement: Placement) -> [Tuple; GROUPS] {
    let Placement { white_king: king, rook, black_king: black } = placement;
    let square = |at: Square| Tuple::new(at.column(), side).and(Tuple::new(at.row(), side));
    let zone = Tuple::edge(black.column(), side, 2).and(Tuple::edge(black.row(), side, 2));
    [
        square(black).and(square(king)),
        square(black).and(square(rook)),
        offset(king, black, 3).and(offset(rook, black, 3)),
        square(black).and(offset(king, black, 2)).and(offset(rook, black, 2)),
        zone.and(offset(king, black, 4)).and(offset(rook, black, 2)).and(offset(rook, king, 1)),
        square(black).and(square(king)).and(offset(rook, black, 1)),
        offset(king, black, side - 1).and(offset(rook, black, 2)),
        square(black),
    ]
}

/// Where `square` lies from `origin`. Everything beyond `reach` looks alike.
#[inline]
fn offset(square: Square, origin: Square, reach: i32) -> Tuple {
    let along = |line: fn(Square) -> i32| Tuple::clamped(line(square) - line(origin), reach);
    along(Square::column).and(along(Square::row))
}
