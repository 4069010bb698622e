//! The library's way to find a mate.

use super::{
    BoxHeuristic, Evaluator, Experience, Heuristic, Search, SearchSettings, SearchStrategy,
    Solution,
};
use crate::endgame::{Error, Game, Position};

/// Searches for mates in one game. It never changes the experience that it uses.
///
/// ```
/// use rooklab::endgame::{Game, Problem, Rules, SearchSettings, Solver, Strategy};
///
/// let game = Game::new(Rules::default())?;
/// let mut settings = SearchSettings::default();
/// settings.strategy = Strategy::BreadthFirst;
///
/// let first = &Problem::benchmark()[0];
/// let solution = Solver::new(&game, settings)?.solve(first.position)?;
/// assert_eq!(solution.moves(), Some(3));
/// # Ok::<(), rooklab::endgame::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Solver<'a, H = BoxHeuristic> {
    game: &'a Game,
    settings: SearchSettings,
    heuristic: &'a H,
    /// In place of the one in the settings.
    strategy: Option<&'a dyn SearchStrategy>,
    experience: Option<&'a Experience>,
}

impl<'a> Solver<'a> {
    /// A solver with the built-in heuristic and no experience.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(game: &'a Game, settings: SearchSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self::assemble(game, settings, &BoxHeuristic, None, None))
    }
}

impl<'a, H: Heuristic> Solver<'a, H> {
    /// For parts that are known to fit together.
    pub(crate) const fn assemble(
        game: &'a Game,
        settings: SearchSettings,
        heuristic: &'a H,
        strategy: Option<&'a dyn SearchStrategy>,
        experience: Option<&'a Experience>,
    ) -> Self {
        Self { game, settings, heuristic, strategy, experience }
    }

    /// Uses another heuristic.
    #[must_use]
    pub fn with_heuristic<G: Heuristic>(self, heuristic: &'a G) -> Solver<'a, G> {
        Solver::assemble(self.game, self.settings, heuristic, self.strategy, self.experience)
    }

    /// Uses a strategy of your own, in place of the one that the settings name.
    #[must_use]
    pub const fn with_strategy(self, strategy: &'a dyn SearchStrategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// Uses the parts of `experience` that the settings name. A model that was trained to correct
    /// another heuristic is left out; see [`Experience::needs_retraining`].
    ///
    /// # Errors
    /// If the experience was made under other rules. A network serves every size of board.
    pub fn with_experience(self, experience: &'a Experience) -> Result<Self, Error> {
        experience.check_rules(self.game.rules())?;
        Ok(Self { experience: Some(experience), ..self })
    }

    /// Searches from `start` until it finds a mate or reaches the budget.
    ///
    /// # Errors
    /// If `start` is on another board than the game.
    pub fn solve(&self, start: Position) -> Result<Solution, Error> {
        self.game.check_board(start)?;
        let plain = Evaluator::plain(self.heuristic);
        let guided = |known| plain.with(known, self.settings.learner, self.game.rules());
        let evaluator = self.experience.map_or(plain, guided);
        let mut search = Search::new(self.game, evaluator, self.settings.budget, start);
        let strategy = self.strategy.unwrap_or_else(|| self.settings.strategy.algorithm());
        let ended = strategy.search(&mut search, &self.settings);
        Ok(search.finish(ended))
    }
}
