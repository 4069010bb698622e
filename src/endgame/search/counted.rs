//! [`Search`]: a strategy's only way to the game, and so the place where its moves are paid for.

use std::fmt;
use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::evaluator::Evaluator;
use super::graph::{Expansion, Graph, Node};
use super::results::{Halt, NodeId, Outcome, Solution, Tried, Turn};
use super::table::{Entry, Table};
use crate::endgame::rules::{Game, Key, MOST_MOVES, Move, Placement, Position, Rules, Step};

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
    /// In training, the positions that no move may be tried from.
    held_out: Option<&'a FxHashSet<Position>>,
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
    /// If the search may not go on, `node` is [held out](Self::is_held_out), or the move is illegal.
    /// None of these costs anything.
    pub fn try_move(&mut self, node: NodeId, white: Move) -> Result<Tried, Halt> {
        self.may_leave(node)?;
        if self.is_held_out(node) {
            return Err(Halt::HeldOut);
        }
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
    /// This is faster than trying them singly, and training proves lower bounds from it alone. A
    /// position that is [held out](Self::is_held_out) has no children.
    ///
    /// # Errors
    /// If the search may not go on, or the budget ends among the moves.
    pub fn expand(&mut self, node: NodeId) -> Result<Expansion, Halt> {
        self.may_leave(node)?;
        if self.is_held_out(node) {
            return Ok(self.graph.pass_over(node));
        }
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
        let tried = std::mem::replace(&mut self.counter, counter).left - counter.left;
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

/// What a strategy may know without paying for it.
impl Search<'_> {
    /// The position to find a mate from. It costs nothing.
    #[must_use]
    pub const fn start(&self) -> NodeId {
        NodeId::START
    }

    /// Where the pieces stand.
    #[must_use]
    #[inline]
    pub fn position(&self, node: NodeId) -> Position {
        Position::trusted(self.game.rules().size, self.graph[node].key)
    }

    /// White's legal moves, in the order in which [`Self::expand`] tries them.
    #[must_use]
    pub fn moves(&self, node: NodeId) -> impl ExactSizeIterator<Item = Move> + use<> {
        self.position(node).moves()
    }

    /// The white moves from the start, along the shortest way by which `node` has been generated.
    #[must_use]
    #[inline]
    pub fn depth(&self, node: NodeId) -> u32 {
        self.graph[node].depth.into()
    }

    /// The white moves that a mate still takes, by the heuristic and the experience; at least 1.
    #[must_use]
    #[inline]
    pub fn estimate(&self, node: NodeId) -> f32 {
        self.graph[node].value.estimate
    }

    /// Whether [`Self::expand`] has been through the moves of `node`.
    #[must_use]
    #[inline]
    pub fn is_expanded(&self, node: NodeId) -> bool {
        self.graph[node].expanded
    }

    /// Whether this search is part of training and `node` is the start of a test problem, so that no
    /// move may be tried from it.
    #[must_use]
    #[inline]
    pub fn is_held_out(&self, node: NodeId) -> bool {
        self.held_out.is_some_and(|starts| starts.contains(&self.position(node)))
    }

    /// Whether a mate by way of `node` could be shorter than any that is generated or remembered.
    #[must_use]
    #[inline]
    pub fn could_improve(&self, node: NodeId) -> bool {
        let node = &self.graph[node];
        // Depths must fit the table's lengths; only a search that has lost its way gets this deep.
        let within_reach = node.depth < Entry::NO_MATE / 2;
        within_reach && u32::from(node.depth) + u32::from(node.value.at_least) < self.shortest
    }

    /// The length of the shortest mate from the start that is generated or remembered.
    #[must_use]
    pub fn shortest_mate(&self) -> Option<u32> {
        (self.shortest != u32::MAX).then_some(self.shortest)
    }

    /// The positions generated so far.
    #[must_use]
    pub const fn generated(&self) -> u32 {
        self.counter.budget - self.counter.left
    }

    /// What is left of the budget.
    #[must_use]
    pub const fn left(&self) -> u32 {
        self.counter.left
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
            held_out: None,
            graph: Graph::reuse(),
            counter: Counter { left: budget, budget },
            shortest: u32::MAX,
            remembered: None,
            tries: None,
        };
        search.reach(NodeId::START, &mut [start.key()]);
        search
    }

    pub(crate) const fn aim_at(&mut self, goal: Goal) {
        self.goal = goal;
    }

    /// Halts once `abandoned` says so.
    pub(crate) fn until(mut self, abandoned: &'a dyn Fn() -> bool) -> Self {
        self.abandoned = abandoned;
        self
    }

    pub(crate) const fn holding_out(mut self, starts: &'a FxHashSet<Position>) -> Self {
        self.held_out = Some(starts);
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

    pub(crate) const fn rules(&self) -> Rules {
        self.game.rules()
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

/// The mates that are in sight, generated or remembered, and the one that is played.
impl Search<'_> {
    /// Returns where the pieces stand after the mating move.
    fn note_mate(&mut self, node: NodeId, white: Move) -> Key {
        let mate = self.position(node).placement().after(white).key();
        self.graph.mates.push((node, mate));
        if self.depth(node) < self.shortest {
            (self.shortest, self.remembered) = (self.depth(node) + 1, None);
        }
        mate
    }

    #[inline]
    fn note_remembered(&mut self, expansion: Expansion) {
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
    fn should_recall(&self, node: NodeId) -> bool {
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
        Solution { tries: self.take_trace(), ..solution }
    }

    /// Each move that was tried and the position that it was tried in, if the search is traced.
    pub(crate) fn take_trace(&mut self) -> Vec<(Position, Move)> {
        self.tries.take().unwrap_or_default()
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
        Solution::new(outcome, turns, self.generated())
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

#[derive(Debug, Clone, Copy)]
struct Counter {
    left: u32,
    budget: u32,
}

/// Has no size, unlike a [`Halt`], which counts in the innermost loop.
struct OutOfBudget;

impl Counter {
    /// Must be called for each white move before anything looks at its result.
    #[inline]
    fn charge(&mut self) -> Result<(), OutOfBudget> {
        self.left = self.left.checked_sub(1).ok_or(OutOfBudget)?;
        Ok(())
    }
}

impl From<OutOfBudget> for Halt {
    fn from(_: OutOfBudget) -> Self {
        Self::Budget
    }
}
