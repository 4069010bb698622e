//! Experience replay: the moves that practice has paid for, kept so that it need not pay again.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::endgame::rules::{Key, Move, Position, Size, Square, Step};

/// The known moves of each position, with the oldest position first.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct ReplayMemory(IndexMap<Position, KnownMoves, FxBuildHasher>);

impl ReplayMemory {
    /// The number of positions.
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn get(&self, position: Position) -> KnownMoves {
        self.0.get(&position).copied().unwrap_or_default()
    }

    /// Any of its positions, each with the same chance.
    pub(super) fn draw(&self, rng: &mut Xoshiro256PlusPlus) -> Option<Position> {
        let index = rng.random_range(0..self.len().max(1));
        self.0.get_index(index).map(|(&position, _)| position)
    }

    pub(super) fn add(&mut self, position: Position, moves: KnownMoves) {
        let KnownMoves(known) = self.0.entry(position).or_default();
        // A move has one result, so two records of it have the same bits.
        *known = std::array::from_fn(|word| known[word] | moves.0[word]);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (&position, &moves) in &other.0 {
            self.add(position, moves);
        }
    }

    /// Forgets the oldest positions. That moves all the others, so it makes room for a while.
    pub(super) fn keep_within(&mut self, limit: usize) {
        if self.len() > limit {
            self.0.drain(..self.len() - limit + limit / 16);
        }
    }
}

/// Four bits for each move of one position: 0 if it has not been tried, 1 to 9 for the direction of
/// Black's reply, or one of the three endings. This is a format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct KnownMoves([u64; 4]);

impl KnownMoves {
    const ENDINGS: [Step; 3] = [Step::Mate, Step::Stalemate, Step::RookLost];
    const FIRST_ENDING: usize = 10;

    pub(super) fn contains(&self, position: Position, white: Move) -> bool {
        self.code(position, white) != 0
    }

    /// What `white` led to when it was paid for.
    pub(super) fn get(&self, position: Position, white: Move) -> Option<Step> {
        let code = self.code(position, white);
        if let Some(ending) = code.checked_sub(Self::FIRST_ENDING) {
            return Self::ENDINGS.get(ending).copied();
        }
        let (reply, after) = (code.checked_sub(1)? as u8, position.placement().after(white));
        let (x, y) = (after.black_king.x() + reply % 3 - 1, after.black_king.y() + reply / 3 - 1);
        // The memory may come from a file, so the position is checked.
        let child =
            Position::new(position.size(), after.white_king, after.rook, Square::new(x, y)?);
        child.ok().map(Step::Continues)
    }

    pub(super) fn insert(&mut self, position: Position, white: Move, step: Step) {
        let code = match step {
            Step::Continues(child) => 1 + direction(position.black_king(), child.black_king()),
            _ => Self::FIRST_ENDING + Self::ENDINGS.iter().take_while(|&&it| it != step).count(),
        };
        let slot = white.action(position);
        self.0[slot / 16] |= (code as u64) << (slot % 16 * 4);
    }

    fn code(&self, position: Position, white: Move) -> usize {
        let slot = white.action(position);
        (self.0[slot / 16] >> (slot % 16 * 4) & 15) as usize
    }
}

/// A king's step as a number from 0 to 8, in reading order.
fn direction(from: Square, to: Square) -> usize {
    (3 * (to.row() - from.row()) + to.column() - from.column() + 4) as usize
}

/// A position as a checkpoint holds it: the side of its board, and its key.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredPosition(u8, Key);

impl StoredPosition {
    fn of(position: Position) -> Self {
        Self(position.size().get(), position.key())
    }

    fn restore<E: de::Error>(self) -> Result<Position, E> {
        let position =
            Size::new(self.0.into()).ok().and_then(|size| Position::from_key(size, self.1));
        position.ok_or_else(|| E::custom("it holds an illegal position"))
    }

    /// For `#[serde(with = "StoredPosition")]`.
    pub(super) fn serialize<S: Serializer>(
        all: &VecDeque<Position>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(all.iter().copied().map(Self::of))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<VecDeque<Position>, D::Error> {
        Vec::deserialize(deserializer)?.into_iter().map(Self::restore).collect()
    }
}

/// A list of positions, each with its moves. This is a format.
impl Serialize for ReplayMemory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(&at, moves)| (StoredPosition::of(at), moves)))
    }
}

impl<'de> Deserialize<'de> for ReplayMemory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let restore = |(at, moves): (StoredPosition, _)| Ok((at.restore()?, moves));
        Vec::deserialize(deserializer)?.into_iter().map(restore).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endgame::{Game, Rules};

    #[test]
    fn every_move_is_recalled_as_it_was_played() {
        for (size, every) in [(Size::MIN, 1), (Size::known(9), 101)] {
            let game = Game::new(Rules::new(size)).unwrap();
            for position in Position::all(size).step_by(every) {
                let mut known = KnownMoves::default();
                for (white, step) in game.successors(position) {
                    assert_eq!(known.get(position, white), None);
                    known.insert(position, white, step);
                }
                let is_recalled = |(white, step)| known.get(position, white) == Some(step);
                assert!(game.successors(position).all(is_recalled), "{position:?}");
            }
        }
    }

    #[test]
    fn a_merge_is_the_union_and_the_limit_drops_the_oldest() {
        let game = Game::new(Rules::new(Size::MAX)).unwrap();
        let positions: Vec<_> = Position::all(Size::MAX).take(3).collect();
        let memory = |positions: &[Position], parity| {
            let mut memory = ReplayMemory::default();
            for &position in positions {
                let mut known = KnownMoves::default();
                for (white, step) in game.successors(position).skip(parity).step_by(2) {
                    known.insert(position, white, step);
                }
                memory.add(position, known);
            }
            memory
        };
        let (mut merged, shared) = (memory(&positions[..2], 0), positions[1]);
        merged.merge(&memory(&positions[1..], 1));
        let is_recalled = |(white, step)| merged.get(shared).get(shared, white) == Some(step);
        assert!(merged.len() == 3 && game.successors(shared).all(is_recalled));

        merged.keep_within(2);
        assert!(merged.0.keys().eq(&positions[1..]));
    }
}
