//! Whole games from the tablebase.

use super::Tablebase;
use crate::endgame::{Game, Position, Step, Turn};

impl Tablebase {
    /// A shortest game from `start`, or `None` if there is no mate. Among equally good moves it
    /// plays the first of [`Position::moves`]. `game` must have the rules of this tablebase.
    #[must_use]
    pub fn shortest_game(&self, game: &Game, start: Position) -> Option<Vec<Turn>> {
        let mut position = start;
        let turn = |left_after: u32| {
            let (white, next) = game.successors(position).find_map(|(white, step)| match step {
                Step::Mate => Some((white, None)),
                Step::Continues(next) if self.mate_in(next) == Some(left_after) => {
                    Some((white, Some(next)))
                }
                _ => None,
            })?;
            let turn = Turn { position, white, reply: next.map(Position::black_king) };
            position = next.unwrap_or(position);
            Some(turn)
        };
        (0..self.mate_in(start)?).rev().map(turn).collect()
    }
}
