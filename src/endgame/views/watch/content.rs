//! What stands on a square, as one character or as a drawing of several lines.

use crate::endgame::Square;
use crate::endgame::views::scene::Scene;

#[derive(Debug, Clone, Copy)]
pub(super) enum Content {
    WhiteKing,
    Rook,
    BlackKing,
    Denied,
    /// The last move started here.
    Vacated,
    Nothing,
}

impl Content {
    pub(super) fn of(square: Square, scene: &Scene) -> Self {
        match square {
            _ if square == scene.white_king => Self::WhiteKing,
            _ if square == scene.rook => Self::Rook,
            _ if square == scene.black_king => Self::BlackKing,
            _ if scene.denied.contains(&square) => Self::Denied,
            _ if scene.last.as_ref().is_some_and(|last| last.from == square) => Self::Vacated,
            _ => Self::Nothing,
        }
    }

    pub(super) fn symbol(self) -> &'static str {
        match self {
            Self::WhiteKing => "K",
            Self::Rook => "R",
            Self::BlackKing => "k",
            Self::Denied => "×",
            Self::Vacated => "○",
            Self::Nothing => "·",
        }
    }

    /// A piece in `height` lines, each to be centred.
    pub(super) fn drawing(self, height: u16) -> Option<&'static [&'static str]> {
        match (self, height) {
            (Self::WhiteKing | Self::BlackKing, 3) => Some(&["╺╋╸", "▜███▛", "▗███▖"]),
            (Self::WhiteKing | Self::BlackKing, 2) => Some(&["╺╋╸", "▟█▙"]),
            (Self::Rook, 3) => Some(&["█▄█▄█", "███", "▟███▙"]),
            (Self::Rook, 2) => Some(&["█▄█", "▟█▙"]),
            _ => None,
        }
    }
}
