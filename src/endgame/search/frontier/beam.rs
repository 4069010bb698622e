//! Beam search. It can discard every way to mate, and then ends as exhausted.

use super::{Frontier, Node, NodeId};

/// Expands the best `width` nodes of each depth, least estimate first, then oldest first.
pub(super) struct Beam {
    width: usize,
    /// Best last.
    current: Vec<(f32, NodeId)>,
    next: Vec<(f32, NodeId)>,
}

impl Beam {
    pub(super) fn new(width: usize) -> Self {
        Self { width, current: Vec::new(), next: Vec::new() }
    }
}

impl Frontier for Beam {
    fn extend(&mut self, first: NodeId, nodes: &[Node]) {
        self.next.extend(nodes.iter().map(|node| node.appraisal.estimate).zip(first..));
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
