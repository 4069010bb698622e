//! The strategies that are built in. All but the policy are one graph search, each with its own
//! order on the open list.

mod bucket_queue;
mod graph_search;
mod policy;

use self::bucket_queue::BucketQueue;
use self::graph_search::{Beam, ByDepth, Frontier};
use super::{Halt, Search, SearchSettings, SearchStrategy, Strategy};

impl Strategy {
    /// Its code, which a strategy of your own can hand a search on to.
    #[must_use]
    pub fn algorithm(self) -> &'static dyn SearchStrategy {
        match self {
            Self::BreadthFirst => &BuiltIn {
                name: "breadth-first",
                revision: 1,
                search: |search, _| ByDepth::default().explore(search),
            },
            Self::Greedy => &BuiltIn {
                name: "greedy",
                revision: 1,
                search: |search, _| BucketQueue::scoring(0.0, 1.0).explore(search),
            },
            // Weighted A* (Pohl, 1970), without reopening.
            Self::AStar => &BuiltIn {
                name: "astar",
                revision: 1,
                search: |search, it| BucketQueue::scoring(1.0, it.weight as f32).explore(search),
            },
            Self::Beam => &BuiltIn {
                name: "beam",
                revision: 1,
                search: |search, it| Beam::new(it.beam_width as usize).explore(search),
            },
            Self::Policy => {
                &BuiltIn { name: "policy", revision: 1, search: |search, _| policy::search(search) }
            }
        }
    }
}

struct BuiltIn {
    name: &'static str,
    revision: u32,
    search: fn(&mut Search, &SearchSettings) -> Result<(), Halt>,
}

impl SearchStrategy for BuiltIn {
    fn name(&self) -> &str {
        self.name
    }

    fn revision(&self) -> u32 {
        self.revision
    }

    fn search(&self, search: &mut Search, settings: &SearchSettings) -> Result<(), Halt> {
        (self.search)(search, settings)
    }
}
