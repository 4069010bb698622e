//! The machinery under every search: expanding positions, and counting them.

use std::ops::{ControlFlow, Range};

use super::SearchSettings;
use super::frontier::{self, Frontier};
use super::graph::{Expansion, Graph, Node, NodeId};
use super::guide::Guide;
use crate::endgame::chess::{Key, MOST_MOVES};
use crate::endgame::experience::Entry;
use crate::endgame::{Game, Heuristic, Position, Step};

/// The next position would be one more than the budget allows.
pub(crate) struct OutOfBudget;

/// The one place where generated positions are counted.
#[derive(Clone, Copy)]
pub(crate) struct Counter {
    left: u32,
    budget: u32,
}

impl Counter {
    /// Must be called for each white move before anything looks at its result.
    #[inline]
    pub(super) fn charge(&mut self) -> Result<(), OutOfBudget> {
        self.left = self.left.checked_sub(1).ok_or(OutOfBudget)?;
        Ok(())
    }

    pub(crate) const fn generated(self) -> u32 {
        self.budget - self.left
    }

    pub(super) const fn left(self) -> u32 {
        self.left
    }
}

/// A search in progress.
pub(crate) struct Exploration<'a, H> {
    game: &'a Game,
    guide: Guide<'a, H>,
    frontier: Box<dyn Frontier>,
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
            graph: Graph::reuse(),
            counter: Counter { left: settings.budget, budget: settings.budget },
            shortest: u32::MAX,
            remembered: None,
        };
        exploration.reach(&mut [start.key()], Graph::START, 0);
        exploration
    }

    /// The next node in the strategy's order that has not been expanded.
    pub(crate) fn next(&mut self) -> Option<NodeId> {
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
        let (mut children, mut count) = ([0; MOST_MOVES], 0);
        // A local copy stays in a register.
        let mut counter = self.counter;
        let visited = self.game.visit_successors(position, |white, step| {
            if let Err(out) = counter.charge() {
                return ControlFlow::Break(Err(out));
            }
            match step {
                Step::Continues(next) => {
                    children[count] = next.key();
                    count += 1;
                }
                Step::Mate => return ControlFlow::Break(Ok(white)),
                Step::Stalemate | Step::RookLost => {}
            }
            ControlFlow::Continue(())
        });
        self.counter = counter;
        let mate =
            visited.break_value().transpose()?.map(|white| position.placement().after(white).key());
        if mate.is_some() {
            self.shortest = self.shortest.min(u32::from(depth) + 1);
        }
        let edges = self.reach(&mut children[..count], id, depth + 1);
        self.graph.nodes[id as usize].expanded = true;
        self.graph.expansions.push(Expansion { node: id, edges, mate });
        Ok(mate)
    }

    /// Notes a way to each of `keys`, and returns the new edges. A position joins the frontier if
    /// the way is the first to it, or a shorter one.
    #[inline]
    fn reach(&mut self, keys: &mut [Key], parent: NodeId, depth: u16) -> Range<u32> {
        let (first_edge, first_node) = (self.graph.edges.len(), self.graph.nodes.len());
        let new_keys = self.graph.connect(keys);
        let mut guesses = [0.0; MOST_MOVES];
        let appraisals = self.guide.appraise(self.game.rules().size, new_keys, &mut guesses);
        let node = |(&key, appraisal)| Node { key, parent, depth, expanded: false, appraisal };
        self.graph.nodes.extend(new_keys.iter().zip(appraisals).map(node));

        for edge in first_edge..self.graph.edges.len() {
            let id = self.graph.edges[edge];
            let node = &mut self.graph.nodes[id as usize];
            if node.depth > depth {
                (node.parent, node.depth) = (parent, depth);
                self.offer(id..id + 1);
            }
        }
        self.offer(first_node as NodeId..self.graph.nodes.len() as NodeId);
        first_edge as u32..self.graph.edges.len() as u32
    }

    /// Adds nodes to the frontier, and notes any shorter mate that the table remembers from them.
    #[inline]
    fn offer(&mut self, ids: Range<NodeId>) {
        let nodes = &self.graph.nodes[ids.start as usize..ids.end as usize];
        self.frontier.extend(ids.start, nodes);
        if self.guide.table.is_some() {
            for (id, Node { depth, appraisal, .. }) in ids.zip(nodes) {
                let moves = u32::from(*depth) + u32::from(appraisal.at_most);
                if appraisal.at_most != Entry::NO_MATE && moves < self.shortest {
                    (self.shortest, self.remembered) = (moves, Some(id));
                }
            }
        }
    }
}

impl<H> Drop for Exploration<'_, H> {
    fn drop(&mut self) {
        std::mem::take(&mut self.graph).recycle();
    }
}
