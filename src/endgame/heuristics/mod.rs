//! Guesses of how far a position is from mate: what a heuristic is, and those that are built in.

mod box_heuristic;

use std::borrow::Cow;

pub use box_heuristic::BoxHeuristic;
pub(super) use sealed::Batch;

use super::Position;

/// By what `--heuristic` calls them. The first is the default.
pub(super) const BUILT_IN: &[(&str, &dyn Heuristic)] = &[("box", &BoxHeuristic)];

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
    fn estimate_batch(&self, Batch { size, keys }: Batch<'_>, estimates: &mut [f32]) {
        for (estimate, &key) in estimates.iter_mut().zip(keys) {
            *estimate = self.estimate(Position::trusted(size, key));
        }
    }
}

/// What a model records of the heuristic that it corrects.
pub(super) fn signature(heuristic: &impl Heuristic) -> Cow<'_, str> {
    match heuristic.revision() {
        1 => heuristic.name().into(),
        revision => format!("{}, revision {revision}", heuristic.name()).into(),
    }
}

mod sealed {
    use crate::endgame::Size;
    use crate::endgame::rules::Key;

    /// Other crates cannot name this, so they can neither call nor replace the method that takes it.
    #[derive(Debug, Clone, Copy)]
    pub struct Batch<'a> {
        pub(crate) size: Size,
        pub(crate) keys: &'a [Key],
    }
}
