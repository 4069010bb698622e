//! The library's way to train a built-in agent.

use super::any::{Progress, Setup};
use super::built_in::built_in;
use super::settings::TrainingSettings;
use super::state::Learnt;
use crate::Params;
use crate::endgame::search::Task;
use crate::endgame::{
    BoxHeuristic, Error, Experience, Game, Heuristic, Position, Problem, SearchStrategy, Solver,
    Strategy,
};

/// Gathers [`Experience`] by replaying problems or, for the policy strategy, by practice. It runs on
/// Rayon's threads, and its results do not depend on their number.
///
/// ```
/// use rooklab::endgame::{BoxHeuristic, Experience, Problem, Rules, Training, TrainingSettings};
///
/// let starts: Vec<_> = Problem::benchmark().iter().map(|problem| problem.position).collect();
/// let blank = Experience::new(Rules::default());
/// let mut training = Training::new(blank, BoxHeuristic, starts.clone(), TrainingSettings::default())?;
/// training.epoch();
///
/// // The first problem is a mate in 3, and is now played from memory.
/// let solution = training.solver().solve(starts[0])?;
/// assert_eq!((solution.moves(), solution.generated), (Some(3), 3));
/// # Ok::<(), rooklab::endgame::Error>(())
/// ```
#[derive(Debug)]
pub struct Training<H = BoxHeuristic> {
    game: Game,
    task: Task,
    heuristic: H,
    /// In place of the one in the settings.
    strategy: Option<Box<dyn SearchStrategy>>,
    settings: TrainingSettings,
    learnt: Learnt,
    epochs: u32,
}

impl<H: Heuristic> Training<H> {
    /// A training on the problems `starts` that adds to `experience`, under its rules. An experience
    /// has one model, so the first epoch of a strategy other than the policy replaces any network.
    ///
    /// # Errors
    /// If there is no problem, one is on another board, or a setting is out of range.
    pub fn new(
        mut experience: Experience,
        heuristic: H,
        starts: Vec<Position>,
        settings: TrainingSettings,
    ) -> Result<Self, Error> {
        let rules = experience.rules();
        settings.check(rules)?;
        let game = Game::new(rules)?;
        let problems = starts.into_iter().map(|start| Problem::new("", start)).collect();
        let task = settings.task(rules, problems, &[])?;
        let corrects_heuristic = settings.search.strategy != Strategy::Policy
            && settings.search.learner.has_model()
            && experience.network().is_none();
        if corrects_heuristic {
            experience.prepare_model(&heuristic);
        }
        let learnt = Learnt::new(experience);
        Ok(Self { game, task, heuristic, strategy: None, settings, learnt, epochs: 0 })
    }

    /// Uses a strategy of your own, in place of the one that the settings name.
    #[must_use]
    pub fn with_strategy(self, strategy: impl SearchStrategy + 'static) -> Self {
        Self { strategy: Some(Box::new(strategy)), ..self }
    }

    /// Keeps training from trying moves in `starts`, which are then fit to test it on.
    /// Against the perfect defender their mirror images are barred too.
    #[must_use]
    pub fn holding_out(mut self, starts: impl IntoIterator<Item = Position>) -> Self {
        let rules = self.game.rules();
        self.task.held_out.extend(starts.into_iter().flat_map(|start| rules.equivalents(start)));
        self
    }

    /// Learns for one epoch, and returns the positions generated in doing so.
    #[expect(clippy::missing_panics_doc, reason = "only parameters can make a built-in agent fail")]
    pub fn epoch(&mut self) -> u64 {
        let Self { task, heuristic, strategy, settings, learnt, epochs, .. } = self;
        let rules = task.arena.rules();
        let setup = Setup { settings: *settings, heuristic, strategy: strategy.as_deref() };
        let state = std::mem::replace(learnt, Learnt::new(Experience::new(rules)));
        let mut agent = built_in(task, setup, &Params::default(), state).expect("it has none");

        *epochs += 1;
        let mut env = task.env(*epochs, 0, &|| false);
        while agent.learn(&mut env).expect("the default rate is stable") != Progress::Complete {}
        *learnt = agent.save().into_learnt(rules);
        env.spent()
    }

    /// A solver with this training's search settings and all that it has learnt so far.
    pub const fn solver(&self) -> Solver<'_, H> {
        let Self { game, settings, heuristic, strategy, .. } = self;
        let strategy = if let Some(own) = strategy { Some(&**own) } else { None };
        Solver::assemble(game, settings.search, heuristic, strategy, Some(self.experience()))
    }

    /// All that has been learnt so far.
    pub const fn experience(&self) -> &Experience {
        &self.learnt.experience
    }

    /// Ends the training.
    pub fn into_experience(self) -> Experience {
        self.learnt.experience
    }
}
