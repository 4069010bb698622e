//! The features of the model: small tuples of coordinates, each value of which has its own weight.

use std::array;

use crate::endgame::chess::Placement;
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
    let square = |square| Tuple::square(square, side);
    let offset = Tuple::offset;
    let zone = Tuple::zone(black.column(), side).and(Tuple::zone(black.row(), side));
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

/// One of a fixed number of values.
#[derive(Clone, Copy)]
struct Tuple {
    value: u32,
    values: u32,
}

impl Tuple {
    #[inline]
    const fn new(value: i32, values: i32) -> Self {
        Self { value: value as u32, values: values as u32 }
    }

    #[inline]
    const fn square(square: Square, side: i32) -> Self {
        Self::new(square.column(), side).and(Self::new(square.row(), side))
    }

    /// Where `square` lies from `origin`. Everything beyond `reach` looks alike.
    #[inline]
    fn offset(square: Square, origin: Square, reach: i32) -> Self {
        let clamped = |lines: i32| Self::new(lines.clamp(-reach, reach) + reach, 2 * reach + 1);
        clamped(square.column() - origin.column()).and(clamped(square.row() - origin.row()))
    }

    /// Which edge a line is nearer to, and whether it is that edge, next to it or further in.
    #[inline]
    fn zone(line: i32, side: i32) -> Self {
        Self::new(if 2 * line < side { line.min(2) } else { 5 - (side - 1 - line).min(2) }, 6)
    }

    #[inline]
    const fn and(self, other: Self) -> Self {
        Self { value: self.value * other.values + other.value, values: self.values * other.values }
    }
}
