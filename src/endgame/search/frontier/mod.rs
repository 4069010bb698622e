//! The strategies. Each is an order on the positions that wait to be expanded.

mod beam;
mod best_first;
mod breadth_first;

use super::graph::{Node, NodeId};
use super::{SearchSettings, Strategy};

/// The positions that have been generated and not yet expanded.
pub(super) trait Frontier {
    /// Adds `nodes`, whose ids count up from `first`. A node comes again when a shorter way to it turns up.
    fn extend(&mut self, first: NodeId, nodes: &[Node]);

    /// Removes the node to expand next.
    fn pop(&mut self) -> Option<NodeId>;
}

pub(super) fn new(settings: &SearchSettings) -> Box<dyn Frontier> {
    match settings.strategy {
        Strategy::BreadthFirst => Box::<breadth_first::BreadthFirst>::default(),
        Strategy::Greedy => Box::new(best_first::BestFirst::greedy()),
        Strategy::AStar => Box::new(best_first::BestFirst::a_star(settings.weight as f32)),
        Strategy::Beam => Box::new(beam::Beam::new(settings.beam_width as usize)),
    }
}
