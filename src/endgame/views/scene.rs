//! A game as a row of scenes, one for each half-move, for whatever draws it.

use crate::endgame::rules::{Position, Size, Square};
use crate::endgame::runs::Attempt;
use crate::endgame::search::Turn;

/// The board at one moment.
#[derive(Debug, Clone)]
pub(crate) struct Scene {
    pub size: Size,
    pub white_king: Square,
    pub rook: Square,
    pub black_king: Square,
    /// The black king's neighbours that White covers.
    pub denied: Vec<Square>,
    pub in_check: bool,
    /// The move that led here; the start has none.
    pub last: Option<HalfMove>,
}

/// A move by either side.
#[derive(Debug, Clone)]
pub(crate) struct HalfMove {
    pub from: Square,
    pub to: Square,
    pub notation: String,
}

impl Scene {
    /// The start, and then the scene after each half-move: White's are at the odd indices.
    pub(crate) fn all(attempt: &Attempt) -> Vec<Self> {
        let turns = &attempt.solution.turns;
        let mut scenes = vec![Self::of(attempt.problem.position)];
        for (index, turn) in turns.iter().enumerate() {
            scenes.push(Self::after_white(turn));
            scenes.extend(turns.get(index + 1).map(|next| Self::after_black(turn, next.position)));
        }
        scenes
    }

    /// A position that no move has led to.
    pub(crate) fn of(position: Position) -> Self {
        Self {
            size: position.size(),
            white_king: position.white_king(),
            rook: position.rook(),
            black_king: position.black_king(),
            denied: denied(position, position.safe_squares()),
            in_check: false,
            last: None,
        }
    }

    fn after_white(turn: &Turn) -> Self {
        let Turn { position, white, .. } = *turn;
        let (after, notation) = (position.placement().after(white), turn.notation());
        Self {
            size: position.size(),
            white_king: after.white_king,
            rook: after.rook,
            black_king: position.black_king(),
            denied: denied(position, position.safe_squares_after(white)),
            in_check: notation.ends_with(['+', '#']),
            last: Some(HalfMove { from: position.square_of(white.piece), to: white.to, notation }),
        }
    }

    fn after_black(turn: &Turn, next: Position) -> Self {
        let (from, to) = (turn.position.black_king(), next.black_king());
        let last = turn.reply_notation().map(|notation| HalfMove { from, to, notation });
        Self { last, ..Self::of(next) }
    }

    /// The move that led here in standard algebraic notation, or nothing at the start.
    pub(crate) fn notation(&self) -> &str {
        self.last.as_ref().map_or("", |last| &last.notation)
    }
}

fn denied(position: Position, safe: impl Iterator<Item = Square>) -> Vec<Square> {
    let safe: Vec<_> = safe.collect();
    let is_denied =
        |square: &Square| square.distance(position.black_king()) == 1 && !safe.contains(square);
    position.size().squares().filter(is_denied).collect()
}
