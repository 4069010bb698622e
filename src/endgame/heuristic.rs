//! Guesses of how far a position is from mate.

use super::Position;

/// An estimate of the white moves that a mate still takes.
///
/// It need not be a lower bound. Searches and the learner work best when it is in the unit of
/// moves; values below 1, and NaN, count as 1. To keep the count of generated positions honest it
/// must judge the position as it stands and not try moves.
pub trait Heuristic: Sync {
    /// Names this heuristic in stored experience, whose model corrects it and no other.
    /// Change the name whenever the estimates change.
    fn name(&self) -> &str;

    /// The estimate for `position`.
    fn estimate(&self, position: Position) -> f32;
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
        let last = position.size().side() - 1;
        let towards_side = Drive::along(last, king.column(), rook.column(), black.column());
        let towards_end = Drive::along(last, king.row(), rook.row(), black.row());
        1.0 + towards_side.cost(towards_end).min(towards_end.cost(towards_side))
    }
}

/// The work of driving the black king along one axis, to the edge away from the white king.
#[derive(Clone, Copy)]
struct Drive {
    /// Black's distance to that edge.
    edge: f32,
    /// The lines that the rook leaves Black: the side of its box.
    room: f32,
    /// How far the white king is from the line two in front of Black.
    opposition: f32,
    kings_apart: f32,
}

impl Drive {
    #[inline]
    fn along(last: i32, king: i32, rook: i32, black: i32) -> Self {
        let towards_last = king < black || (king == black && 2 * black > last);
        let from_edge = |line: i32| if towards_last { last - line } else { line };
        let (king, rook, black) = (from_edge(king), from_edge(rook), from_edge(black));
        Self {
            edge: black as f32,
            room: (if rook > black { rook } else { last } - 1) as f32,
            opposition: (king - black - 2).abs() as f32,
            kings_apart: (king - black) as f32,
        }
    }

    /// The weights were fitted on random positions, for cheap searches and short mates.
    #[inline]
    fn cost(self, across: Self) -> f32 {
        let king_steps = self.opposition.max(across.kings_apart);
        1.2 * self.edge + 0.15 * self.room + 0.65 * king_steps + 0.25 * self.opposition
    }
}
