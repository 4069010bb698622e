//! The machinery under every search: expanding positions, and counting them.

use super::SearchSettings;
use super::frontier::{self, Frontier};
use super::graph::{Expansion, Graph, Node, NodeId};
use super::guide::Guide;
use crate::endgame::chess::Key;
use crate::endgame::experience::Entry;
use crate::endgame::{Game, Heuristic, Position, Step};

/// The next position would be one more than the budget allows.
pub(crate) struct OutOfBudget;

/// The one place where generated positions are counted.
pub(crate) struct Counter {
    generated: u32,
    budget: u32,
}

impl Counter {
    /// Must be called for each white move before anything looks at its result.
    #[inline]
    pub(super) fn charge(&mut self) -> Result<(), OutOfBudget> {
        if self.generated == self.budget {
            return Err(OutOfBudget);
        }
        self.generated += 1;
        Ok(())
    }

    pub(crate) const fn generated(&self) -> u32 {
        self.generated
    }

    pub(super) const fn left(&self) -> u32 {
        self.budget - self.generated
    }
}

/// A search in progress.
pub(crate) struct Exploration<'a, H> {
    game: &'a Game,
    guide: Guide<'a, H>,
    frontier: Box<dyn Frontier>,
    /// The nodes that the current expansion adds to the frontier.
    fresh: Vec<NodeId>,
    pub graph: Graph,
    pub counter: Counter,
    /// The length of the shortest mate from the start that is in sight.
    pub shortest: u32,
    /// The node from which the table remembers the rest of such a mate.
    pub remembered: Option<NodeId>,
}

impl<'a, H: Heuristic> Exploration<'a, H> {
    pub(crate) fn new(
        game: &'a Game,
        guide: Guide<'a, H>,
        settings: &SearchSettings,
        start: Position,
    ) -> Self {
        let mut exploration = Self {
            game,
            guide,
            frontier: frontier::new(settings),
            fresh: Vec::with_capacity(64),
            graph: Graph::reuse(),
            counter: Counter { generated: 0, budget: settings.budget },
            shortest: u32::MAX,
            remembered: None,
        };
        exploration.reach(start, Graph::START, 0);
        exploration
    }

    /// The next node in the strategy's order that has not been expanded.
    pub(crate) fn next(&mut self) -> Option<NodeId> {
        self.frontier.extend(&self.fresh, &self.graph.nodes);
        self.fresh.clear();
        std::iter::from_fn(|| self.frontier.pop())
            .find(|&id| !self.graph.nodes[id as usize].expanded)
    }

    /// Whether a mate by way of `id` could be shorter than the one in sight.
    pub(crate) fn could_improve(&self, id: NodeId) -> bool {
        let node = &self.graph.nodes[id as usize];
        // Depths must fit the table's lengths; only a search that has lost its way gets this deep.
        let within_reach = node.depth < Entry::NO_MATE / 2;
        within_reach && u32::from(node.depth) + u32::from(node.appraisal.at_least) < self.shortest
    }

    /// Tries the moves of `id` until one mates, and returns where the pieces then stand.
    pub(crate) fn expand(&mut self, id: NodeId) -> Result<Option<Key>, OutOfBudget> {
        let Node { key, depth, .. } = self.graph.nodes[id as usize];
        let position = Position::trusted(self.game.rules().size, key);
        let first_edge = self.graph.edges.len() as u32;
        let mut mate = None;
        for (white, step) in self.game.successors(position) {
            self.counter.charge()?;
            match step {
                Step::Continues(next) => {
                    let child = self.reach(next, id, depth + 1);
                    self.graph.edges.push(child);
                }
                Step::Mate => {
                    mate = Some(position.placement().after(white).key());
                    self.shortest = self.shortest.min(u32::from(depth) + 1);
                    break;
                }
                Step::Stalemate | Step::RookLost => {}
            }
        }
        self.graph.nodes[id as usize].expanded = true;
        let edges = first_edge..self.graph.edges.len() as u32;
        self.graph.expansions.push(Expansion { node: id, edges, mate });
        Ok(mate)
    }

    /// Notes a way to `position`, which joins the frontier if the way is the first or a shorter one.
    #[inline]
    fn reach(&mut self, position: Position, parent: NodeId, depth: u16) -> NodeId {
        let key = position.key();
        let id = self.graph.id_of(key);
        let at_most = if let Some(node) = self.graph.nodes.get_mut(id as usize) {
            if node.depth <= depth {
                return id;
            }
            (node.parent, node.depth) = (parent, depth);
            node.appraisal.at_most
        } else {
            let appraisal = self.guide.appraise(position);
            self.graph.nodes.push(Node { key, parent, depth, expanded: false, appraisal });
            appraisal.at_most
        };
        self.fresh.push(id);
        if at_most != Entry::NO_MATE && u32::from(depth) + u32::from(at_most) < self.shortest {
            self.shortest = u32::from(depth) + u32::from(at_most);
            self.remembered = Some(id);
        }
        id
    }
}

impl<H> Drop for Exploration<'_, H> {
    fn drop(&mut self) {
        std::mem::take(&mut self.graph).recycle();
    }
}
