//! The exact length of every shortest mate: the yardstick that searches are measured by.

mod retrograde;
mod squares;

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use super::Placement;
use super::{Position, Rules, Size, Square};

/// The shortest mate from every position of one game.
///
/// Search and learner never read it. Only the perfect defender does, to choose its replies.
pub struct Tablebase {
    size: Size,
    /// By [`Self::index`]; 0 where there is no mate or no legal position.
    moves: Vec<u8>,
}

impl Tablebase {
    /// The largest board that has a tablebase. It takes one byte for each placement of the pieces.
    pub const LARGEST: Size = Size::known(16);

    /// Computes the tablebase by retrograde analysis, or `None` above [`Self::LARGEST`].
    #[must_use]
    pub fn compute(rules: Rules) -> Option<Self> {
        (rules.size <= Self::LARGEST)
            .then(|| Self { size: rules.size, moves: retrograde::analyse(rules) })
    }

    /// Like [`Self::compute`], but at most once in a process for the same rules.
    #[must_use]
    pub fn shared(rules: Rules) -> Option<Arc<Self>> {
        type Slot = Arc<OnceLock<Option<Arc<Tablebase>>>>;
        static COMPUTED: LazyLock<Mutex<HashMap<Rules, Slot>>> = LazyLock::new(Mutex::default);
        let slot: Slot = COMPUTED
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(rules)
            .or_default()
            .clone();
        slot.get_or_init(|| Self::compute(rules).map(Arc::new)).clone()
    }

    /// The white moves in the shortest mate, or `None` if there is none or the board is another.
    #[must_use]
    #[inline]
    pub fn mate_in(&self, position: Position) -> Option<u32> {
        if position.size() != self.size {
            return None;
        }
        let moves = self.moves[Self::index(self.size, position.placement())];
        (moves > 0).then_some(u32::from(moves))
    }

    /// The rook's square varies fastest, as most moves are the rook's.
    #[inline]
    fn index(size: Size, Placement { white_king, rook, black_king }: Placement) -> usize {
        index_of(size, [white_king, black_king, rook])
    }
}

/// The place of `squares` among all lists of as many. The last square varies fastest.
#[inline]
fn index_of<const N: usize>(size: Size, squares: [Square; N]) -> usize {
    let side = size.side();
    let append = |index, square: Square| (index * side + square.row()) * side + square.column();
    squares.into_iter().fold(0, append) as usize
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase").field("size", &self.size).finish_non_exhaustive()
    }
}
