//! Finding a mate.

use super::evaluator::Evaluator;
use super::{Search, SearchSettings, SearchStrategy, Solution, Strategy};
use crate::endgame::{BoxHeuristic, Error, Experience, Game, Heuristic, Position};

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
        Ok(self.solve_until(start, || false))
    }

    /// Gives up once `abandoned` says so, with a result that means nothing.
    pub(crate) fn solve_until(&self, start: Position, abandoned: impl Fn() -> bool) -> Solution {
        self.run(self.search(start).until(&abandoned))
    }

    /// A search from `start` that has not begun.
    pub(crate) fn search(&self, start: Position) -> Search<'a> {
        Search::new(self.game, self.evaluator(), self.settings.budget, start)
    }

    pub(crate) fn run(&self, mut search: Search) -> Solution {
        let ended = self.strategy().search(&mut search, &self.settings);
        search.finish(ended)
    }

    pub(crate) const fn game(&self) -> &'a Game {
        self.game
    }

    pub(crate) fn is_policy(&self) -> bool {
        self.strategy().name() == Strategy::Policy.algorithm().name()
    }

    pub(crate) fn strategy(&self) -> &'a dyn SearchStrategy {
        self.strategy.unwrap_or_else(|| self.settings.strategy.algorithm())
    }

    pub(crate) fn evaluator(&self) -> Evaluator<'a> {
        let learner = self.settings.learner;
        let with_model = self.experience.filter(|_| learner.has_model());
        let on_own_board = self.experience.filter(|known| known.rules() == self.game.rules());
        Evaluator {
            heuristic: self.heuristic,
            model: with_model.and_then(|experience| experience.model_for(self.heuristic)),
            network: with_model.and_then(Experience::network).map(|trained| &trained.network),
            table: on_own_board.filter(|_| learner.has_table()).map(Experience::table),
        }
    }
}
