//! The gateway: the only way from a strategy to the game, and so the place where moves are paid for.

use std::fmt;
use std::ops::ControlFlow;

use super::counter::Counter;
use super::evaluator::Evaluator;
use super::graph::Graph;
use super::{Expansion, Halt, NodeId, Tried};
use crate::endgame::network::Network;
use crate::endgame::rules::{Key, MOST_MOVES};
use crate::endgame::{Game, Move, Position, Rules, Step};

mod free;
mod line;

/// How far a search is meant to go. Training asks for more than one mate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    FirstMate,
    ShortestMate,
    /// All that the budget reaches.
    Everything,
}

/// A search in progress, as a [`SearchStrategy`](super::SearchStrategy) sees it.
///
/// Looking at what has been generated is free, and so is listing moves. Each move that is tried
/// costs one position of the budget, every time. The search keeps the shortest way that it has found
/// to each position, and its result is the shortest of those ways that ends in mate.
///
/// Its methods may panic if they are given a [`NodeId`] or an [`Expansion`] of another search.
pub struct Search<'a> {
    game: &'a Game,
    evaluator: Evaluator<'a>,
    goal: Goal,
    abandoned: &'a dyn Fn() -> bool,
    graph: Graph,
    counter: Counter,
    /// The length of the shortest mate from the start that is in sight.
    shortest: u32,
    /// The node from which the table remembers the rest of such a mate.
    remembered: Option<NodeId>,
    /// Each move that has been paid for, if the search is traced.
    tries: Option<Vec<(Position, Move)>>,
}

impl Search<'_> {
    /// Tries one move, at the cost of one position.
    ///
    /// # Errors
    /// If the search may not go on, or the move is illegal. Neither costs anything.
    pub fn try_move(&mut self, node: NodeId, white: Move) -> Result<Tried, Halt> {
        self.may_leave(node)?;
        let position = self.position(node);
        let step = self.game.play(position, white).ok_or(Halt::IllegalMove { position, white })?;
        self.counter.charge()?;
        self.trace(position, [white]);
        Ok(match step {
            Step::Continues(next) => {
                let expansion = self.reach(node, &mut [next.key()]);
                Tried::Continues(self.children(expansion)[0])
            }
            Step::Mate => {
                self.note_mate(node, white);
                Tried::Mate
            }
            Step::Stalemate => Tried::Stalemate,
            Step::RookLost => Tried::RookLost,
        })
    }

    /// Tries the moves of `node` until one mates, at the cost of one position each.
    ///
    /// This is faster than trying them singly, and training proves lower bounds from it alone.
    ///
    /// # Errors
    /// If the search may not go on, or the budget ends among the moves.
    pub fn expand(&mut self, node: NodeId) -> Result<Expansion, Halt> {
        self.may_leave(node)?;
        let (mut keys, mut count) = ([0; MOST_MOVES], 0);
        // A local copy stays in a register.
        let mut counter = self.counter;
        let visited = self.game.visit_successors(self.position(node), |white, step| {
            if let Err(out) = counter.charge() {
                return ControlFlow::Break(Err(out));
            }
            match step {
                Step::Continues(next) => {
                    keys[count] = next.key();
                    count += 1;
                }
                Step::Mate => return ControlFlow::Break(Ok(white)),
                Step::Stalemate | Step::RookLost => {}
            }
            ControlFlow::Continue(())
        });
        let tried = std::mem::replace(&mut self.counter, counter).left() - counter.left();
        if self.tries.is_some() {
            self.trace(self.position(node), self.moves(node).take(tried as usize));
        }
        let mate = visited.break_value().transpose()?.map(|white| self.note_mate(node, white));
        let mut expansion = self.reach(node, &mut keys[..count]);
        expansion.mates = mate.is_some();
        self.graph.close(node, expansion, mate);
        Ok(expansion)
    }

    /// The positions from which play goes on, in the order of the moves.
    #[must_use]
    pub fn children(&self, expansion: Expansion) -> &[NodeId] {
        self.graph.children(expansion)
    }

    /// The children that belong on an open list: first those to which this was a shorter way than
    /// was known, and then the new ones.
    #[inline]
    pub fn opened(&self, expansion: Expansion) -> impl Iterator<Item = NodeId> {
        self.graph.opened(expansion)
    }
}

impl<'a> Search<'a> {
    /// A search for a first mate. It reuses the memory of this thread's last one.
    pub(crate) fn new(
        game: &'a Game,
        evaluator: Evaluator<'a>,
        budget: u32,
        start: Position,
    ) -> Self {
        let mut search = Self {
            game,
            evaluator,
            goal: Goal::FirstMate,
            abandoned: &|| false,
            graph: Graph::reuse(),
            counter: Counter::new(budget),
            shortest: u32::MAX,
            remembered: None,
            tries: None,
        };
        search.reach(NodeId::START, &mut [start.key()]);
        search
    }

    pub(crate) const fn aiming_at(mut self, goal: Goal) -> Self {
        self.goal = goal;
        self
    }

    /// Halts once `abandoned` says so.
    pub(crate) fn until(mut self, abandoned: &'a dyn Fn() -> bool) -> Self {
        self.abandoned = abandoned;
        self
    }

    /// Whether to list every move that is tried in the solution.
    pub(crate) fn traced(mut self, is_traced: bool) -> Self {
        self.tries = is_traced.then(Vec::new);
        self
    }

    fn trace(&mut self, from: Position, moves: impl IntoIterator<Item = Move>) {
        if let Some(tries) = &mut self.tries {
            tries.extend(moves.into_iter().map(|white| (from, white)));
        }
    }

    pub(crate) const fn goal(&self) -> Goal {
        self.goal
    }

    pub(super) const fn rules(&self) -> Rules {
        self.game.rules()
    }

    pub(super) fn network(&self) -> &'a Network {
        self.evaluator.network()
    }

    pub(crate) const fn graph(&self) -> &Graph {
        &self.graph
    }

    #[inline]
    fn may_leave(&self, node: NodeId) -> Result<(), Halt> {
        if self.goal == Goal::FirstMate && self.should_recall(node) {
            Err(Halt::Remembered)
        } else if (self.abandoned)() {
            Err(Halt::Interrupted)
        } else {
            Ok(())
        }
    }

    /// Notes a way from `parent` to each of `keys`.
    #[inline]
    fn reach(&mut self, parent: NodeId, keys: &mut [Key]) -> Expansion {
        let expansion = self.graph.reach(parent, keys, self.game.rules().size, &self.evaluator);
        if self.evaluator.table.is_some() {
            self.note_remembered(expansion);
        }
        expansion
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("counter", &self.counter).finish_non_exhaustive()
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        std::mem::take(&mut self.graph).recycle();
    }
}
