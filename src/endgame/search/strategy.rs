//! What a search strategy is, and those that are built in: one graph search, with four orders on
//! its open list.

use std::panic::RefUnwindSafe;

use clap::Args;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::bucket_queue::BucketQueue;
use super::frontier::{Beam, ByDepth, Frontier};
use super::interface::Search;
use super::results::Halt;

/// An algorithm that looks for a mate through a [`Search`], which counts its moves. It may hand the
/// search on to a built-in [`Strategy`].
///
/// ```
/// use rooklab::endgame::{Halt, Search, SearchSettings, SearchStrategy};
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
/// let lab = rooklab::Lab::new().strategy(HillClimbing);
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

/// The settings that a strategy is given, named as their flags are.
#[derive(Debug, Clone, Copy, PartialEq, Args, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct SearchSettings {
    /// The most positions that one search may generate
    #[arg(long, value_name = "N", default_value_t = Self::default().budget)]
    pub budget: u32,
    /// A*'s weight on the estimate: more is cheaper, less finds shorter mates
    #[arg(long, value_name = "W", default_value_t = Self::default().weight)]
    pub weight: f64,
    /// The positions that beam search keeps at each depth
    #[arg(long, value_name = "N", default_value_t = Self::default().beam_width)]
    pub beam_width: u32,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self { budget: 10_000, weight: 1.5, beam_width: 16 }
    }
}

/// The strategies that are built in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Strategy {
    /// Fewest moves played first. Without experience its mates are the shortest.
    #[strum(to_string = "breadth-first", serialize = "bfs")]
    BreadthFirst,
    /// Least estimate first.
    Greedy,
    /// Least `moves played + weight × estimate` first: weighted A* (Pohl, 1970), without reopening.
    #[strum(to_string = "astar", serialize = "a-star", serialize = "a*")]
    AStar,
    /// Move by move, keeping only the `beam_width` positions with the least estimates.
    Beam,
}

impl SearchStrategy for Strategy {
    fn name(&self) -> &'static str {
        self.into()
    }

    fn search(&self, search: &mut Search, settings: &SearchSettings) -> Result<(), Halt> {
        match self {
            Self::BreadthFirst => ByDepth::default().explore(search),
            Self::Greedy => BucketQueue::scoring(0.0, 1.0).explore(search),
            Self::AStar => BucketQueue::scoring(1.0, settings.weight as f32).explore(search),
            Self::Beam => Beam::new(settings.beam_width as usize).explore(search),
        }
    }
}
