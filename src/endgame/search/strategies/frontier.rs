//! Graph search, for the strategies that are an order on the positions that wait to be expanded.

use crate::endgame::search::Goal;
use crate::endgame::{Halt, NodeId, Search};

/// The open list: the positions that have been generated and not yet expanded.
pub(super) trait Frontier: Sized {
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
