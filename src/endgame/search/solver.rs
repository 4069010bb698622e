//! Finding a mate.

use super::exploration::{Exploration, OutOfBudget};
use super::graph::NodeId;
use super::guide::Guide;
use super::{Outcome, SearchSettings, Solution, Turn};
use crate::endgame::chess::Key;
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
    experience: Option<&'a Experience>,
}

impl<'a> Solver<'a> {
    /// A solver with the built-in heuristic and no experience.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(game: &'a Game, settings: SearchSettings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self { game, settings, heuristic: &BoxHeuristic, experience: None })
    }
}

impl<'a, H: Heuristic> Solver<'a, H> {
    /// For parts that are known to fit together.
    pub(crate) const fn assemble(
        game: &'a Game,
        settings: SearchSettings,
        heuristic: &'a H,
        experience: Option<&'a Experience>,
    ) -> Self {
        Self { game, settings, heuristic, experience }
    }

    /// Uses another heuristic.
    #[must_use]
    pub fn with_heuristic<G: Heuristic>(self, heuristic: &'a G) -> Solver<'a, G> {
        Solver { game: self.game, settings: self.settings, heuristic, experience: self.experience }
    }

    /// Uses the parts of `experience` that the settings name. A model that was trained to correct
    /// another heuristic is left out; see [`Experience::needs_retraining`].
    ///
    /// # Errors
    /// If the experience was made under other rules.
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
        let mut search = Exploration::new(self.game, self.guide(), &self.settings, start);
        let (outcome, line) = match self.find_line(&mut search, abandoned) {
            Ok(Some(line)) => (Outcome::Mate, line),
            Ok(None) => (Outcome::Exhausted, Vec::new()),
            Err(OutOfBudget) => (Outcome::Budget, Vec::new()),
        };
        Solution {
            outcome,
            turns: Turn::along(start.size(), &line),
            generated: search.counter.generated(),
        }
    }

    pub(crate) fn guide(&self) -> Guide<'a, H> {
        let learner = self.settings.learner;
        let with_model = self.experience.filter(|_| learner.has_model());
        Guide {
            heuristic: self.heuristic,
            model: with_model.and_then(|experience| experience.model_for(self.heuristic)),
            table: self.experience.filter(|_| learner.has_table()).map(Experience::table),
        }
    }

    fn find_line(
        &self,
        search: &mut Exploration<H>,
        abandoned: impl Fn() -> bool,
    ) -> Result<Option<Vec<Key>>, OutOfBudget> {
        let most_moves = self.game.rules().size.most_moves();
        while let Some(id) = search.next() {
            let trusted = search.graph.nodes[id as usize].appraisal.trusted_mate().is_some();
            // A mate in sight must not be lost to the search for a shorter one.
            let last_chance =
                search.remembered.is_some() && search.counter.left() < search.shortest + most_moves;
            if trusted || !search.could_improve(id) || last_chance || abandoned() {
                break;
            }
            if let Some(mate) = search.expand(id)? {
                let mut line = search.graph.path_to(id);
                line.push(mate);
                return Ok(Some(line));
            }
        }
        search.remembered.map(|id| self.follow_memory(search, id)).transpose()
    }

    /// The way to `id` and on along the table's moves, each of which counts as generated.
    fn follow_memory(
        &self,
        search: &mut Exploration<H>,
        id: NodeId,
    ) -> Result<Vec<Key>, OutOfBudget> {
        let mut line = search.graph.path_to(id);
        let from = search.graph.nodes[id as usize].key;
        for next in
            self.experience.iter().flat_map(|experience| experience.table().line_after(from))
        {
            search.counter.charge()?;
            line.push(next);
        }
        Ok(line)
    }
}
