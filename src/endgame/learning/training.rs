//! The state of a training, which advances by one batch of problems at a time.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::schedule::{Bookmark, Task, schedule};
use super::search::{TrainingSearch, Updates};
use crate::endgame::{
    BoxHeuristic, Error, Experience, Game, Heuristic, Position, SearchSettings, SearchStrategy,
    Solver,
};

/// Larger batches use more threads; smaller ones learn from fresher experience.
const LARGEST_BATCH: u32 = 32;
/// Keeps the time and memory of a batch bounded when the budget is large.
const POSITIONS_PER_BATCH: u32 = 4_000_000;
const TABLE_LIMITS: RangeInclusive<u32> = 1..=100_000_000;

/// The settings of a training. Start from the default and change fields.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TrainingSettings {
    /// The budget of each problem in each epoch, what is learnt, and how the result is searched.
    pub search: SearchSettings,
    /// Decides the order of the problems and the variety of their searches.
    pub seed: u64,
    /// The most positions in the table, unless the lines of trained problems need more.
    pub table_limit: u32,
}

impl Default for TrainingSettings {
    fn default() -> Self {
        Self { search: SearchSettings::default(), seed: 0, table_limit: 1_000_000 }
    }
}

impl TrainingSettings {
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.search.check()?;
        Error::check_range("table-limit", &self.table_limit, &TABLE_LIMITS)
    }
}

/// Gathers [`Experience`] by replaying problems. It runs on Rayon's threads, and its results do
/// not depend on their number.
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
    bookmark: Bookmark,
    schedule: Vec<Task>,
}

/// What one batch came to.
pub(crate) struct BatchCost {
    pub generated: u64,
    pub ended_epoch: bool,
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
            Self::resume(experience, heuristic, starts, settings, Bookmark::default())?;
        training.prepare_model();
        Ok(training)
    }

    /// Leaves the experience as it is until the first step, even if its model is of no use.
    pub(crate) fn resume(
        experience: Experience,
        heuristic: H,
        starts: Vec<Position>,
        settings: TrainingSettings,
        bookmark: Bookmark,
    ) -> Result<Self, Error> {
        settings.check()?;
        let game = Game::new(experience.rules())?;
        starts.iter().try_for_each(|&start| game.check_board(start))?;
        if bookmark.studied as usize >= starts.len() {
            return Err(Error::NothingToTrainOn);
        }
        let schedule = schedule(settings.seed, bookmark.epochs, starts.len());
        Ok(Self {
            game,
            heuristic,
            strategy: None,
            starts,
            settings,
            experience,
            bookmark,
            schedule,
        })
    }

    /// Uses a strategy of your own, in place of the one that the settings name.
    #[must_use]
    pub fn with_strategy(self, strategy: impl SearchStrategy + 'static) -> Self {
        Self { strategy: Some(Box::new(strategy)), ..self }
    }

    /// Searches every problem once, and returns the positions generated in doing so.
    pub fn epoch(&mut self) -> u64 {
        let mut generated = 0;
        while let Some(cost) = self.step(&|| false) {
            generated += cost.generated;
            if cost.ended_epoch {
                break;
            }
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

    pub(crate) const fn bookmark(&self) -> Bookmark {
        self.bookmark
    }

    /// Searches the next batch. Once `abandoned` says so it gives up, and has learnt nothing.
    pub(crate) fn step(&mut self, abandoned: &(impl Fn() -> bool + Sync)) -> Option<BatchCost> {
        self.prepare_model();
        let batch = self.search_batch(abandoned);
        if abandoned() {
            return None;
        }
        self.learn(&batch);

        self.bookmark.studied += batch.len() as u32;
        let ended_epoch = self.bookmark.studied as usize == self.starts.len();
        if ended_epoch {
            self.experience.parts_mut().0.consolidate();
            self.bookmark = Bookmark { epochs: self.bookmark.epochs + 1, studied: 0 };
            self.schedule = schedule(self.settings.seed, self.bookmark.epochs, self.starts.len());
        }
        let generated = batch.iter().map(|updates| u64::from(updates.generated)).sum();
        Some(BatchCost { generated, ended_epoch })
    }

    fn prepare_model(&mut self) {
        if self.settings.search.learner.has_model() {
            self.experience.prepare_model(&self.heuristic);
        }
    }

    fn search_batch(&self, abandoned: &(impl Fn() -> bool + Sync)) -> Vec<Updates> {
        let Self { game, heuristic, experience, .. } = self;
        let (settings, strategy) = (self.settings.search, self.solver().strategy());
        let search = TrainingSearch { game, settings, heuristic, strategy, experience };
        let size = (POSITIONS_PER_BATCH / self.settings.search.budget).clamp(1, LARGEST_BATCH);
        let waiting = &self.schedule[self.bookmark.studied as usize..];
        let batch = waiting.par_iter().take(size as usize).with_max_len(1);
        batch.map(|&(index, weight)| search.run(self.starts[index], weight, abandoned)).collect()
    }

    fn learn(&mut self, batch: &[Updates]) {
        let (table, model) = self.experience.parts_mut();
        let fill_table = || {
            for &(key, entry) in batch.iter().flat_map(|updates| &updates.entries) {
                table.learn(key, entry);
            }
            table.keep_within(self.settings.table_limit as usize);
        };
        let fit_model = || {
            let Some(model) = model else { return };
            for sample in batch.iter().flat_map(|updates| &updates.samples) {
                model.adjust(sample);
            }
        };
        rayon::join(fill_table, fit_model);
    }
}
