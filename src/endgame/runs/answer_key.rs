//! Shortest games from the tablebase, in the place of a search's.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::Attempt;
use crate::endgame::{Error, Game, Outcome, Problem, Rules, Size, Solution, Tablebase};
use crate::harness::run::Stop;

/// Answers problems on boards of any sizes, under one defender and origin.
pub(crate) struct AnswerKey(BTreeMap<Size, (Game, Arc<Tablebase>)>);

impl AnswerKey {
    /// What stands where a strategy's name would.
    const PLAYER: &str = "tablebase";

    pub(crate) fn new(problems: &[Problem], rules: Rules) -> Result<Self, Error> {
        // The largest board comes first, so that one that is too large is refused at once.
        let sizes = problems.iter().map(|problem| problem.position.size()).unique().sorted().rev();
        let prepare = |size| {
            let rules = Rules { size, ..rules };
            let tablebase = Tablebase::shared(rules).ok_or(Error::NoTablebase(size))?;
            Ok((size, (Game::new(rules)?, tablebase)))
        };
        sizes.map(prepare).try_collect().map(Self)
    }

    /// Answers some of the problems that it was made for, or gives `None` once `stop` says so.
    pub(crate) fn answer(&self, problems: &[Problem], stop: Stop) -> Option<Vec<Attempt>> {
        (!stop()).then(|| problems.iter().map(|problem| self.attempt(problem)).collect())
    }

    fn attempt(&self, problem: &Problem) -> Attempt {
        let (game, tablebase) = &self.0[&problem.position.size()];
        let turns = tablebase.shortest_game(game, problem.position);
        let outcome = if turns.is_some() { Outcome::Mate } else { Outcome::Exhausted };
        let turns = turns.unwrap_or_default();
        let solution = Solution { outcome, turns, generated: 0, error: None, tries: Vec::new() };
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
