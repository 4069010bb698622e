//! What a search strategy is.

use std::fmt;
use std::panic::RefUnwindSafe;

use super::interface::Search;
use super::results::Halt;
use super::settings::SearchSettings;

/// An algorithm that looks for a mate through a [`Search`], which counts its moves.
///
/// It may hand the search on to a built-in [`Strategy`](super::Strategy). If it hands one of the
/// first eight problems on to the policy, training gives it the policy's network. To find that out,
/// rooklab tries it on those problems beforehand, and learns nothing from the tries.
///
/// ```
/// use rooklab::endgame::{Game, Halt, Problem, Rules, Search, SearchSettings, SearchStrategy, Solver};
///
/// /// Always goes on from the best child that it has not been to.
/// struct HillClimbing;
///
/// impl SearchStrategy for HillClimbing {
///     fn name(&self) -> &str {
///         "hill-climbing"
///     }
///
///     fn search(&self, search: &mut Search, _: &SearchSettings) -> Result<(), Halt> {
///         let mut next = Some(search.start());
///         while let Some(node) = next.filter(|_| search.shortest_mate().is_none()) {
///             let expansion = search.expand(node)?;
///             let fresh = search.children(expansion).iter().copied().filter(|&child| !search.is_expanded(child));
///             next = fresh.min_by(|&a, &b| search.estimate(a).total_cmp(&search.estimate(b)));
///         }
///         Ok(())
///     }
/// }
///
/// let game = Game::new(Rules::default())?;
/// let solver = Solver::new(&game, SearchSettings::default())?.with_strategy(&HillClimbing);
/// assert!(solver.solve(Problem::benchmark()[0].position)?.moves().is_some());
/// # Ok::<(), rooklab::endgame::Error>(())
/// ```
pub trait SearchStrategy: Send + Sync + RefUnwindSafe {
    /// What `--strategy`, experiment files and results call it.
    fn name(&self) -> &str;

    /// Raise this whenever its results change, so that runs do not mix the old with the new.
    fn revision(&self) -> u32 {
        1
    }

    /// Tries moves until it is content with a mate, or has nothing left to try. The same start
    /// must lead to the same tries, or a resumed run will differ from an undisturbed one.
    ///
    /// # Errors
    /// With the [`Halt`] that `search` gave it. A mate that was generated before still counts,
    /// unless the halt is for an illegal move.
    fn search(&self, search: &mut Search, settings: &SearchSettings) -> Result<(), Halt>;
}

impl<S: SearchStrategy + ?Sized> SearchStrategy for &S {
    fn name(&self) -> &str {
        S::name(self)
    }

    fn revision(&self) -> u32 {
        S::revision(self)
    }

    fn search(&self, search: &mut Search, settings: &SearchSettings) -> Result<(), Halt> {
        S::search(self, search, settings)
    }
}

impl fmt::Debug for dyn SearchStrategy + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
