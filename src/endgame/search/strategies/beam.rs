//! Beam search: move by move, only the [`SearchSettings::beam_width`] least estimates are kept.
//!
//! It can discard every way to mate, and then ends as exhausted.

use super::frontier::Frontier;
use crate::endgame::{Halt, NodeId, Search, SearchSettings, SearchStrategy};

pub(super) struct Beam;

impl SearchStrategy for Beam {
    fn name(&self) -> &'static str {
        "beam"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn search(&self, search: &mut Search, settings: &SearchSettings) -> Result<(), Halt> {
        Layers { width: settings.beam_width as usize, ..Layers::default() }.explore(search)
    }
}

/// The best `width` nodes of each depth, least estimate first, then oldest first.
#[derive(Default)]
struct Layers {
    width: usize,
    /// Best last.
    current: Vec<(f32, NodeId)>,
    next: Vec<(f32, NodeId)>,
}

impl Frontier for Layers {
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
