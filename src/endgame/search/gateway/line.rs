//! The mates that a search has in sight, generated or remembered, and the one that it plays.

use super::Search;
use crate::endgame::experience::{Entry, Table};
use crate::endgame::rules::{Key, Placement};
use crate::endgame::search::counter::OutOfBudget;
use crate::endgame::search::node::Node;
use crate::endgame::{Expansion, Halt, Move, NodeId, Outcome, Position, Solution, Turn};

impl Search<'_> {
    /// Returns where the pieces stand after the mating move.
    pub(super) fn note_mate(&mut self, node: NodeId, white: Move) -> Key {
        let mate = self.position(node).placement().after(white).key();
        self.graph.mates.push((node, mate));
        if self.depth(node) < self.shortest {
            (self.shortest, self.remembered) = (self.depth(node) + 1, None);
        }
        mate
    }

    #[inline]
    pub(super) fn note_remembered(&mut self, expansion: Expansion) {
        self.graph.opened(expansion).for_each(|node| {
            let Node { depth, value, .. } = self.graph[node];
            let moves = u32::from(depth) + u32::from(value.at_most);
            if value.at_most != Entry::NO_MATE && moves < self.shortest {
                (self.shortest, self.remembered) = (moves, Some(node));
            }
        });
    }

    /// Whether to play from memory instead of trying the moves of `node`.
    #[inline]
    pub(super) fn should_recall(&self, node: NodeId) -> bool {
        // A mate in sight must not be lost to the search for a shorter one.
        let last_chance = || self.left() < self.shortest + self.game.rules().size.most_moves();
        self.remembered.is_some()
            && (self.graph[node].value.trusted_mate().is_some() || last_chance())
    }

    /// The shortest mate that has been generated.
    pub(crate) fn line(&self) -> Option<Vec<Turn>> {
        let line = |&(node, mate): &(NodeId, Key)| {
            let mut line = self.graph.path_to(node);
            line.push(mate);
            line
        };
        let shortest = self.graph.mates.iter().map(line).min_by_key(Vec::len)?;
        Some(Turn::along(self.game.rules().size, &shortest))
    }

    /// The result, once the strategy has `ended`.
    pub(crate) fn finish(&mut self, ended: Result<(), Halt>) -> Solution {
        let solution = self.conclude(ended);
        Solution { tries: self.tries.take().unwrap_or_default(), ..solution }
    }

    fn conclude(&mut self, ended: Result<(), Halt>) -> Solution {
        if let Err(illegal @ Halt::IllegalMove { .. }) = ended {
            return Solution::failed(illegal.to_string(), self.generated());
        }
        let remembered = self.remembered.zip(self.evaluator.table);
        let recalled = remembered.map(|(node, table)| self.recall(node, table));
        let out_of_budget = ended == Err(Halt::Budget) || matches!(recalled, Some(Err(_)));
        let (outcome, turns) = match recalled.and_then(Result::ok).or_else(|| self.line()) {
            Some(turns) => (Outcome::Mate, turns),
            None if out_of_budget => (Outcome::Budget, Vec::new()),
            None => (Outcome::Exhausted, Vec::new()),
        };
        Solution { outcome, turns, generated: self.generated(), error: None, tries: Vec::new() }
    }

    /// The way to `node` and on along the table's moves, each of which counts as generated.
    fn recall(&mut self, node: NodeId, table: &Table) -> Result<Vec<Turn>, OutOfBudget> {
        let mut line = self.graph.path_to(node);
        for next in table.line_after(self.graph[node].key) {
            self.counter.charge()?;
            let from = Position::trusted(self.rules().size, line[line.len() - 1]);
            self.trace(from, [from.placement().move_to(Placement::from_key(next))]);
            line.push(next);
        }
        Ok(Turn::along(self.game.rules().size, &line))
    }
}
