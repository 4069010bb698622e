//! The exact length of every shortest mate: the yardstick that searches are measured by.

mod retrograde;
mod squares;

use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use self::retrograde::{Analysis, NoMemory};
use self::squares::index_of;
use super::{Position, Rules, Size};

/// The shortest mate from every position of one game.
///
/// Search and learner never read it. Only the perfect defender does, to choose its replies.
pub struct Tablebase {
    size: Size,
    /// By the white king, the black king and the rook, which makes most moves; 0 where there is no mate or no legal position.
    moves: Vec<u8>,
}

/// The share of the work that is done, and from its end on the tablebase.
type Advance = ControlFlow<Arc<Tablebase>, f64>;

/// How far the work on one tablebase has come.
#[derive(Default)]
struct Work {
    analysis: Option<Box<dyn Analysis>>,
    result: Option<Arc<Tablebase>>,
}

impl Work {
    /// Lends the one that the whole process shares for these rules.
    fn with_shared<T>(rules: Rules, act: impl FnOnce(&mut Self) -> T) -> T {
        static ALL: LazyLock<Mutex<HashMap<Rules, Arc<Mutex<Work>>>>> =
            LazyLock::new(Mutex::default);
        let work = Arc::clone(
            ALL.lock().unwrap_or_else(PoisonError::into_inner).entry(rules).or_default(),
        );
        act(&mut work.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn advance(&mut self, rules: Rules) -> Result<Advance, NoMemory> {
        if let Some(result) = &self.result {
            return Ok(ControlFlow::Break(Arc::clone(result)));
        }
        let analysis = match &mut self.analysis {
            Some(analysis) => analysis,
            none => none.insert(retrograde::begin(rules)?),
        };
        Ok(analysis.advance().map_break(|moves| {
            self.analysis = None;
            Arc::clone(self.result.insert(Arc::new(Tablebase { size: rules.size, moves })))
        }))
    }

    /// For small boards, whose 60 MB at most are taken for granted like any other allocation.
    fn finish(&mut self, rules: Rules) -> Arc<Tablebase> {
        loop {
            if let Advance::Break(tablebase) = self.advance(rules).expect("a little memory") {
                return tablebase;
            }
        }
    }
}

impl Tablebase {
    /// The largest board whose tablebase is computed without being asked for. It takes one byte for
    /// each placement of the pieces.
    pub const LARGEST: Size = Size::known(16);

    /// Computes the tablebase by retrograde analysis, or `None` above [`Self::LARGEST`].
    #[must_use]
    pub fn compute(rules: Rules) -> Option<Self> {
        let result = (rules.size <= Self::LARGEST).then(|| Work::default().finish(rules));
        result.and_then(Arc::into_inner)
    }

    /// Like [`Self::compute`], but at most once in a process for the same rules.
    #[must_use]
    pub fn shared(rules: Rules) -> Option<Arc<Self>> {
        (rules.size <= Self::LARGEST).then(|| Work::with_shared(rules, |work| work.finish(rules)))
    }

    /// Does a fraction of a second's work on the shared tablebase of a board of any size.
    pub(crate) fn advance(rules: Rules) -> Result<Advance, NoMemory> {
        Work::with_shared(rules, |work| work.advance(rules))
    }

    /// Like [`Self::shared`], but also for a larger board once [`Self::advance`] has finished it.
    pub(crate) fn at_hand(rules: Rules) -> Option<Arc<Self>> {
        Self::shared(rules).or_else(|| Work::with_shared(rules, |work| work.result.clone()))
    }

    /// The white moves in the shortest mate, or `None` if there is none or the board is another.
    #[must_use]
    #[inline]
    pub fn mate_in(&self, position: Position) -> Option<u32> {
        if position.size() != self.size {
            return None;
        }
        let squares = [position.white_king(), position.black_king(), position.rook()];
        let moves = self.moves[index_of(self.size, squares)];
        (moves > 0).then_some(u32::from(moves))
    }
}

impl fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase").field("size", &self.size).finish_non_exhaustive()
    }
}
