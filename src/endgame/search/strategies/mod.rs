//! The strategies: what one is, and those that are built in.

mod a_star;
mod beam;
mod breadth_first;
mod bucket_queue;
mod frontier;
mod greedy;
mod policy;

use std::fmt;
use std::panic::RefUnwindSafe;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::{Halt, Search, SearchSettings};

/// An algorithm that looks for a mate through the counted gateway, [`Search`].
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

macro_rules! built_in {
    ($($(#[$attribute:meta])* $variant:ident => $algorithm:expr,)*) => {
        /// The strategies that are built in.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[derive(Display, EnumString, VariantNames, Serialize, Deserialize)]
        #[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum Strategy {
            $($(#[$attribute])* $variant,)*
        }

        impl Strategy {
            /// Its code, which a strategy of your own can hand a search on to.
            #[must_use]
            pub fn algorithm(self) -> &'static dyn SearchStrategy {
                match self {
                    $(Self::$variant => &$algorithm,)*
                }
            }
        }
    };
}

// Binary formats store a variant by its place, so new ones go last.
built_in! {
    /// Fewest moves played first. Without experience its mates are the shortest.
    #[strum(to_string = "breadth-first", serialize = "bfs")]
    #[serde(alias = "bfs")]
    BreadthFirst => breadth_first::BreadthFirst,
    /// Least estimate first.
    Greedy => greedy::Greedy,
    /// Least `moves played + weight × estimate` first.
    #[default]
    #[strum(to_string = "astar", serialize = "a-star", serialize = "a*")]
    #[serde(rename = "astar", alias = "a-star", alias = "a*")]
    AStar => a_star::AStar,
    /// Move by move, keeping only the `beam_width` positions with the least estimates.
    Beam => beam::Beam,
    /// One move at a time, as a network ranks them. It needs training, and then serves any board.
    Policy => policy::Policy,
}
