//! The state of a training.

mod epoch;

use super::logged::LoggedMate;
use super::practice::{Curriculum, Practice};
use super::schedule::{EpochCursor, Task, schedule};
use crate::endgame::{
    BoxHeuristic, Error, Experience, Game, Heuristic, Position, SearchStrategy, Solver,
    TrainingSettings,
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
    heuristic: H,
    /// In place of the one in the settings.
    strategy: Option<Box<dyn SearchStrategy>>,
    starts: Vec<Position>,
    settings: TrainingSettings,
    experience: Experience,
    state: TrainingState,
    schedule: Vec<Task>,
    curriculum: Curriculum,
}

/// All that a training needs in order to go on, beside its inputs and its experience.
#[derive(Debug, Default)]
pub(crate) struct TrainingState {
    pub cursor: EpochCursor,
    /// Once the policy strategy has begun to practise.
    pub practice: Option<Practice>,
    /// Since the last epoch ended.
    pub logged: Vec<LoggedMate>,
}

impl<H: Heuristic> Training<H> {
    /// A training on the problems `starts` that adds to `experience`, under its rules.
    ///
    /// # Errors
    /// If there is no problem, one is on another board, or a setting is out of range.
    pub fn new(
        experience: Experience,
        heuristic: H,
        starts: Vec<Position>,
        settings: TrainingSettings,
    ) -> Result<Self, Error> {
        let mut training =
            Self::resume(experience, heuristic, starts, settings, TrainingState::default())?;
        training.prepare_model();
        Ok(training)
    }

    /// Leaves the experience as it is until the first step, even if its model is of no use.
    pub(crate) fn resume(
        experience: Experience,
        heuristic: H,
        starts: Vec<Position>,
        settings: TrainingSettings,
        state: TrainingState,
    ) -> Result<Self, Error> {
        settings.check(experience.rules())?;
        let game = Game::new(experience.rules())?;
        starts.iter().try_for_each(|&start| game.check_board(start))?;
        if state.cursor.searched as usize >= starts.len() {
            return Err(Error::NothingToTrainOn);
        }
        let schedule = schedule(settings.seed, state.cursor.epochs, starts.len());
        let rules = game.rules();
        let sizes = settings.practice_sizes.unwrap_or((rules.size, rules.size));
        let curriculum = Curriculum::new(rules, sizes, starts.clone());
        Ok(Self {
            game,
            heuristic,
            strategy: None,
            starts,
            settings,
            experience,
            state,
            schedule,
            curriculum,
        })
    }

    /// Uses a strategy of your own, in place of the one that the settings name.
    #[must_use]
    pub fn with_strategy(self, strategy: impl SearchStrategy + 'static) -> Self {
        Self { strategy: Some(Box::new(strategy)), ..self }
    }

    /// Keeps the policy strategy from practising on `starts`, which are then fit to test it on.
    /// Against the perfect defender their mirror images are barred too.
    #[must_use]
    pub fn holding_out(mut self, starts: impl IntoIterator<Item = Position>) -> Self {
        self.curriculum.hold_out(starts);
        self
    }

    /// Learns for one epoch, and returns the positions generated in doing so.
    pub fn epoch(&mut self) -> u64 {
        let (epoch, mut generated) = (self.state.cursor.epochs, 0);
        while self.state.cursor.epochs == epoch {
            generated += self.step(&|| false);
        }
        generated
    }

    /// A solver with this training's search settings and all that it has learnt so far.
    pub const fn solver(&self) -> Solver<'_, H> {
        let Self { game, settings, heuristic, strategy, experience, .. } = self;
        let strategy = if let Some(own) = strategy { Some(&**own) } else { None };
        Solver::assemble(game, settings.search, heuristic, strategy, Some(experience))
    }

    /// All that has been learnt so far.
    pub const fn experience(&self) -> &Experience {
        &self.experience
    }

    /// Ends the training.
    pub fn into_experience(self) -> Experience {
        self.experience
    }

    /// Trains with these from now on, leaving the experience as it is.
    pub(crate) fn equip(&mut self, heuristic: H, strategy: Option<&'static dyn SearchStrategy>) {
        self.heuristic = heuristic;
        self.strategy = strategy.map(|strategy| Box::new(strategy) as _);
    }

    pub(crate) const fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) const fn settings(&self) -> TrainingSettings {
        self.settings
    }

    pub(crate) const fn state(&self) -> &TrainingState {
        &self.state
    }

    /// Whether a state that was stored can have come from this training.
    pub(crate) fn is_sound(&self) -> bool {
        let TrainingState { practice, logged, .. } = &self.state;
        self.samples_left().is_some_and(|left| left <= self.samples_per_epoch())
            && practice.as_ref().is_none_or(|practice| practice.fits(&self.curriculum))
            && logged.iter().all(|mate| mate.is_sound(&self.game))
    }

    /// The learners at work. Raise one's number whenever a change to it gives other results.
    pub(crate) fn revisions(&self) -> impl Iterator<Item = (&'static str, u32)> + use<H> {
        let learner = self.settings.search.learner;
        let model = if self.practises() { ("policy learner", 1) } else { ("model learner", 1) };
        let table = learner.has_table().then_some(("table learner", 2));
        learner.has_model().then_some(model).into_iter().chain(table)
    }

    /// Whether it trains the network of the policy strategy.
    pub(crate) fn practises(&self) -> bool {
        self.solver().is_policy() && self.settings.search.learner.has_model()
    }

    /// Whether so much is held out that practice will suffer.
    pub(crate) fn is_starved(&self) -> bool {
        self.practises() && self.curriculum.is_starved()
    }
}
