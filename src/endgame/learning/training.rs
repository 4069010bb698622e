//! The state of a training, which advances by one batch of problems or samples at a time.

use pulp::Arch;
use rayon::prelude::*;

use super::logged::{LoggedMate, entries_along};
use super::practice::{Curriculum, Practice, SAMPLES_PER_STEP};
use super::schedule::{EpochCursor, Task, schedule};
use super::search::{TrainingSearch, Updates};
use crate::endgame::{
    BoxHeuristic, Error, Experience, Game, Heuristic, Position, SearchStrategy, Solution, Solver,
    TrainingSettings,
};

/// Larger batches use more threads; smaller ones learn from fresher experience.
const LARGEST_BATCH: u32 = 32;
/// Keeps the time and memory of a batch bounded when the budget is large.
const POSITIONS_PER_BATCH: u32 = 4_000_000;

/// Gathers [`Experience`] by replaying problems, and under [`Strategy::Policy`](crate::endgame::Strategy::Policy) by practice. It runs on Rayon's threads, and its results do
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
        let TrainingState { cursor, practice, logged } = &self.state;
        let per_epoch = if self.practises() { u64::from(self.settings.practice) } else { 0 };
        let practised = practice.as_ref().map_or(0, Practice::samples);
        let this_epoch = practised.checked_sub(u64::from(cursor.epochs) * per_epoch);
        this_epoch.is_some_and(|samples| samples <= per_epoch)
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

    /// How much of the epoch is done, from 0 to 1.
    pub(crate) fn fraction(&self) -> f64 {
        if self.practises() {
            1.0 - f64::from(self.samples_left()) / f64::from(self.settings.practice)
        } else {
            f64::from(self.state.cursor.searched) / self.starts.len() as f64
        }
    }

    /// Notes a result that was reported for a training problem. With a table, that problem's mate
    /// will be no longer after any later epoch.
    pub(crate) fn note_logged(&mut self, solution: &Solution) {
        if self.settings.search.learner.has_table() {
            self.state.logged.extend(LoggedMate::beyond(self.experience.table(), solution));
        }
    }

    /// Does the next batch, and returns the positions generated. If `abandoned` cuts it short, it
    /// has learnt nothing.
    pub(crate) fn step(&mut self, abandoned: &(impl Fn() -> bool + Sync)) -> u64 {
        self.prepare_model();
        let (generated, is_last) = if self.samples_left() > 0 {
            let generated = self.practise();
            (generated, self.samples_left() == 0 && !self.settings.search.learner.has_table())
        } else {
            let batch = self.search_batch(abandoned);
            if abandoned() {
                return 0;
            }
            self.learn(&batch);
            self.state.cursor.searched += batch.len() as u32;
            let generated = batch.iter().map(|updates| u64::from(updates.generated)).sum();
            (generated, self.state.cursor.searched as usize == self.starts.len())
        };
        generated + if is_last { self.end_epoch() } else { 0 }
    }

    /// The samples that this epoch still has to practise.
    fn samples_left(&self) -> u32 {
        let per_epoch = if self.practises() { u64::from(self.settings.practice) } else { 0 };
        let due = (u64::from(self.state.cursor.epochs) + 1) * per_epoch;
        due.saturating_sub(self.state.practice.as_ref().map_or(0, Practice::samples)) as u32
    }

    fn practise(&mut self) -> u64 {
        let (seed, samples) = (self.settings.seed, self.samples_left().min(SAMPLES_PER_STEP));
        let trained = self.experience.network_mut(seed);
        let practice = (self.state.practice)
            .get_or_insert_with(|| Practice::new(trained.network.clone(), trained.samples));
        trained.samples = trained.samples.saturating_add(samples.into());
        practice.step(Arch::new(), &self.curriculum, seed, samples, &mut trained.network)
    }

    /// Returns what the logged mates cost that the table now takes over.
    fn end_epoch(&mut self) -> u64 {
        let table = self.experience.parts_mut().0;
        table.consolidate();
        let mut logged = std::mem::take(&mut self.state.logged);
        logged.retain(|mate| mate.improves(table));
        if !logged.is_empty() {
            table.learn_all(logged.iter().flat_map(|mate| entries_along(&mate.line)));
            table.keep_within(self.settings.table_limit as usize);
            table.consolidate();
        }
        self.state.cursor = EpochCursor { epochs: self.state.cursor.epochs + 1, searched: 0 };
        self.schedule = schedule(self.settings.seed, self.state.cursor.epochs, self.starts.len());
        logged.iter().map(|mate| u64::from(mate.generated)).sum()
    }

    fn prepare_model(&mut self) {
        if self.settings.search.learner.has_model() && !self.solver().is_policy() {
            self.experience.prepare_model(&self.heuristic);
        }
    }

    fn search_batch(&self, abandoned: &(impl Fn() -> bool + Sync)) -> Vec<Updates> {
        let Self { game, heuristic, experience, .. } = self;
        let (settings, strategy) = (self.settings.search, self.solver().strategy());
        let search = TrainingSearch { game, settings, heuristic, strategy, experience };
        let size = (POSITIONS_PER_BATCH / self.settings.search.budget).clamp(1, LARGEST_BATCH);
        let waiting = &self.schedule[self.state.cursor.searched as usize..];
        let batch = waiting.par_iter().take(size as usize).with_max_len(1);
        if self.solver().is_policy() {
            batch.map(|&(index, _)| search.replay(self.starts[index], abandoned)).collect()
        } else {
            batch
                .map(|&(index, weight)| search.run(self.starts[index], weight, abandoned))
                .collect()
        }
    }

    fn learn(&mut self, batch: &[Updates]) {
        let (table, model) = self.experience.parts_mut();
        let fill_table = || {
            table.learn_all(batch.iter().flat_map(|updates| &updates.entries).copied());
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
