//! What a search strategy is, and those that are built in: one graph search, with four orders on
//! its open list.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::RefUnwindSafe;

use clap::Args;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::counted::{Goal, Search};
use super::results::{Halt, NodeId};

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

/// The open list: the positions that have been generated and not yet expanded.
trait Frontier: Sized {
    /// A node comes again when a shorter way to it turns up.
    fn extend(&mut self, search: &Search, nodes: impl Iterator<Item = NodeId>);

    /// Removes the node to expand next.
    fn pop(&mut self) -> Option<NodeId>;

    /// Expands positions in this order, each at most once, until the search has met its goal.
    fn explore(mut self, search: &mut Search) -> Result<(), Halt> {
        let goal = search.goal();
        self.extend(search, std::iter::once(search.start()));
        while let Some(node) = self.pop() {
            if search.is_expanded(node) {
                continue;
            }
            match goal {
                Goal::FirstMate if !search.could_improve(node) => break,
                Goal::ShortestMate if !search.could_improve(node) => continue,
                _ => {}
            }
            let expansion = search.expand(node)?;
            if expansion.mates() && goal == Goal::FirstMate {
                break;
            }
            self.extend(search, search.opened(expansion));
        }
        Ok(())
    }
}

/// Breadth first, with no regard to estimates. A position that the table knows waits for the depth at
/// which it could mate.
#[derive(Default)]
struct ByDepth {
    queues: Vec<VecDeque<NodeId>>,
}

impl Frontier for ByDepth {
    fn extend(&mut self, search: &Search, nodes: impl Iterator<Item = NodeId>) {
        for id in nodes {
            let node = &search.graph()[id];
            let to_go = node.value.trusted_mate().unwrap_or(node.value.at_least.into());
            let depth = usize::from(node.depth) + usize::from(to_go) - 1;
            if depth >= self.queues.len() {
                self.queues.resize_with(depth + 1, VecDeque::new);
            }
            self.queues[depth].push_back(id);
        }
    }

    fn pop(&mut self) -> Option<NodeId> {
        self.queues.iter_mut().find_map(VecDeque::pop_front)
    }
}

/// The best `width` nodes of each depth, least estimate first, then oldest first. It can discard
/// every way to mate.
struct Beam {
    width: usize,
    /// Best last.
    current: Vec<(f32, NodeId)>,
    next: Vec<(f32, NodeId)>,
}

impl Beam {
    const fn new(width: usize) -> Self {
        Self { width, current: Vec::new(), next: Vec::new() }
    }
}

impl Frontier for Beam {
    fn extend(&mut self, search: &Search, nodes: impl Iterator<Item = NodeId>) {
        self.next.extend(nodes.map(|node| (search.estimate(node), node)));
    }

    fn pop(&mut self) -> Option<NodeId> {
        if self.current.is_empty() {
            std::mem::swap(&mut self.current, &mut self.next);
            self.current.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.current.truncate(self.width);
            self.current.reverse();
        }
        self.current.pop().map(|(_, id)| id)
    }
}

/// Scores closer than this many to a move count as equal.
const BUCKETS_PER_MOVE: f32 = 16.0;
/// Keeps a wild heuristic from allocating without bound. Larger scores all count as equal.
const LAST_BUCKET: f32 = 1e6;
const SPARE_BUCKETS: usize = 128;
const END: u32 = u32::MAX;

/// The open list of best-first search: a bucket for each score (Dial, 1969), least score first. Among
/// equal scores the newest wins, which carries a line on to its end.
struct BucketQueue {
    per_move_played: f32,
    per_move_estimated: f32,
    buckets: Buckets,
    /// No bucket below this one holds a node.
    least: usize,
}

/// A linked list for each score.
#[derive(Default)]
struct Buckets {
    /// For each score, the newest of its `links`.
    heads: Vec<u32>,
    /// A node, and the link that was the head of its bucket before it.
    links: Vec<(NodeId, u32)>,
}

thread_local! {
    /// The emptied buckets of this thread's last search, kept for their memory as its graph is.
    static SPARE: Cell<Buckets> = Cell::default();
}

impl BucketQueue {
    /// A score is `played × moves played + estimated × estimate`.
    fn scoring(played: f32, estimated: f32) -> Self {
        Self {
            per_move_played: played * BUCKETS_PER_MOVE,
            per_move_estimated: estimated * BUCKETS_PER_MOVE,
            buckets: SPARE.take(),
            least: usize::MAX,
        }
    }
}

impl Frontier for BucketQueue {
    fn extend(&mut self, search: &Search, nodes: impl Iterator<Item = NodeId>) {
        let Self { per_move_played, per_move_estimated, mut least, .. } = *self;
        let Buckets { heads, links } = &mut self.buckets;
        nodes.for_each(|id| {
            let score = per_move_played * search.depth(id) as f32
                + per_move_estimated * search.estimate(id);
            let bucket = score.min(LAST_BUCKET) as u32 as usize;
            if bucket >= heads.len() {
                heads.resize(bucket + SPARE_BUCKETS, END);
            }
            least = least.min(bucket);
            links.push((id, std::mem::replace(&mut heads[bucket], links.len() as u32)));
        });
        self.least = least;
    }

    fn pop(&mut self) -> Option<NodeId> {
        let Buckets { heads, links } = &mut self.buckets;
        self.least += heads.get(self.least..)?.iter().position(|&head| head != END)?;
        let (id, older) = links[heads[self.least] as usize];
        heads[self.least] = older;
        Some(id)
    }
}

impl Drop for BucketQueue {
    fn drop(&mut self) {
        self.buckets.heads.clear();
        self.buckets.links.clear();
        SPARE.set(std::mem::take(&mut self.buckets));
    }
}
