//! Shortest games from the tablebase, in the place of a search's.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::rows::Attempt;
use crate::endgame::{
    Error, Game, Outcome, Position, Problem, Rules, Size, Solution, Step, Tablebase, Turn,
};

/// Answers problems on boards of any sizes, under one defender and origin.
pub(crate) struct AnswerKey(BTreeMap<Size, (Game, Arc<Tablebase>)>);

impl AnswerKey {
    /// What stands where a strategy's name would.
    const PLAYER: &str = "tablebase";

    /// The tablebases of large boards must be at hand.
    pub(crate) fn new(problems: &[Problem], rules: Rules) -> Result<Self, Error> {
        let sizes = problems.iter().map(|problem| problem.position.size()).unique();
        let prepare = |size| {
            let rules = Rules { size, ..rules };
            let tablebase = Tablebase::at_hand(rules).ok_or(Error::NoTablebase(size))?;
            Ok((size, (Game::new(rules)?, tablebase)))
        };
        sizes.map(prepare).try_collect().map(Self)
    }

    /// Answers the first few of `problems`, which must be among those that it was made for.
    pub(crate) fn answer(&self, problems: &[Problem]) -> Vec<Attempt> {
        problems.iter().take(512).map(|problem| self.attempt(problem)).collect()
    }

    fn attempt(&self, problem: &Problem) -> Attempt {
        let (game, tablebase) = &self.0[&problem.position.size()];
        let turns = tablebase.shortest_game(game, problem.position);
        let outcome = if turns.is_some() { Outcome::Mate } else { Outcome::Exhausted };
        let turns = turns.unwrap_or_default();
        let solution = Solution::new(outcome, turns, 0);
        Attempt {
            problem: problem.clone(),
            rules: game.rules(),
            player: Self::PLAYER.into(),
            budget: None,
            optimal_moves: solution.moves(),
            solution,
            time: Duration::ZERO,
        }
    }
}

impl Tablebase {
    /// A shortest game from `start`, or `None` if there is no mate. Among equally good moves it
    /// plays the first of [`Position::moves`]. `game` must have the rules of this tablebase.
    #[must_use]
    pub fn shortest_game(&self, game: &Game, start: Position) -> Option<Vec<Turn>> {
        let mut position = start;
        let turn = |left_after: u32| {
            let (white, next) = game.successors(position).find_map(|(white, step)| match step {
                Step::Mate => Some((white, None)),
                Step::Continues(next) if self.mate_in(next) == Some(left_after) => {
                    Some((white, Some(next)))
                }
                _ => None,
            })?;
            let turn = Turn { position, white, reply: next.map(Position::black_king) };
            position = next.unwrap_or(position);
            Some(turn)
        };
        (0..self.mate_in(start)?).rev().map(turn).collect()
    }
}
