//! Guesses of how far a position is from mate: what a heuristic is, and those that are built in.

use std::borrow::Cow;

use crate::endgame::rules::{Position, Square};

pub(crate) use sealed::Positions;

/// An estimate of the white moves that a mate still takes.
///
/// It need not be a lower bound. Searches and the learner work best when it is in the unit of
/// moves; values below 1, and NaN, count as 1. To keep the count of generated positions honest it
/// must judge the position as it stands and not try moves.
pub trait Heuristic: Sync {
    /// Names this heuristic in stored experience, whose model corrects it and no other.
    fn name(&self) -> &str;

    /// Raise this, or change the name, whenever the estimates change.
    fn revision(&self) -> u32 {
        1
    }

    /// The estimate for `position`.
    fn estimate(&self, position: Position) -> f32;

    /// One dynamic call for a whole expansion, within which the compiler can use vectors.
    #[doc(hidden)]
    fn estimate_batch(&self, Positions { size, keys }: Positions<'_>, estimates: &mut [f32]) {
        for (estimate, &key) in estimates.iter_mut().zip(keys) {
            *estimate = self.estimate(Position::trusted(size, key));
        }
    }
}

/// What a model records of the heuristic that it corrects.
pub(super) fn signature(heuristic: &dyn Heuristic) -> Cow<'_, str> {
    match heuristic.revision() {
        1 => heuristic.name().into(),
        revision => format!("{}, revision {revision}", heuristic.name()).into(),
    }
}

/// The built-in heuristic: shrink the box, drive the king to the edge, take the opposition.
#[derive(Debug, Clone, Copy, Default)]
pub struct BoxHeuristic;

impl Heuristic for BoxHeuristic {
    fn name(&self) -> &'static str {
        "box-1"
    }

    #[inline]
    fn estimate(&self, position: Position) -> f32 {
        let (king, rook, black) = (position.white_king(), position.rook(), position.black_king());
        // In 16 bits, the compiler estimates eight positions at a time.
        let last = i16::from(position.size().get()) - 1;
        let along = |line: fn(Square) -> i32| {
            Drive::along(last, line(king) as i16, line(rook) as i16, line(black) as i16)
        };
        let (towards_side, towards_end) = (along(Square::column), along(Square::row));
        let twentieths = towards_side.cost(towards_end).min(towards_end.cost(towards_side));
        1.0 + 0.05 * f32::from(twentieths)
    }
}

/// The work of driving the black king along one axis, to the edge away from the white king.
#[derive(Clone, Copy)]
struct Drive {
    /// Black's distance to that edge.
    edge: i16,
    /// The lines that the rook leaves Black: the side of its box.
    room: i16,
    /// How far the white king is from the line two in front of Black.
    opposition: i16,
    kings_apart: i16,
}

impl Drive {
    #[inline]
    fn along(last: i16, king: i16, rook: i16, black: i16) -> Self {
        // With the kings level, the nearer edge.
        let towards_last = 2 * king - i16::from(2 * black > last) < 2 * black;
        let from_edge = |line: i16| if towards_last { last - line } else { line };
        let (rook, edge) = (from_edge(rook), from_edge(black));
        let kings_apart = (king - black).abs();
        let room = if rook > edge { rook } else { last } - 1;
        Self { edge, room, opposition: (kings_apart - 2).abs(), kings_apart }
    }

    /// In twentieths of a move. The weights were fitted for cheap searches and short mates from
    /// random positions.
    #[inline]
    fn cost(self, across: Self) -> i16 {
        let king_steps = self.opposition.max(across.kings_apart);
        24 * self.edge + 3 * self.room + 13 * king_steps + 5 * self.opposition
    }
}

mod sealed {
    use crate::endgame::Size;
    use crate::endgame::rules::Key;

    /// Other crates cannot name this, so they can neither call nor replace the method that takes it.
    #[derive(Debug, Clone, Copy)]
    pub struct Positions<'a> {
        pub(crate) size: Size,
        pub(crate) keys: &'a [Key],
    }
}
