//! An epoch, in steps: the policy's practice, a search for each problem, and the table's upkeep.

use pulp::Arch;
use rayon::prelude::*;

use super::Training;
use crate::endgame::learning::logged::{LoggedMate, entries_along};
use crate::endgame::learning::practice::{Practice, SAMPLES_PER_STEP};
use crate::endgame::learning::schedule::{EpochCursor, Task, schedule};
use crate::endgame::learning::search::{TrainingSearch, Updates};
use crate::endgame::{Heuristic, Solution};

/// Larger batches use more threads; smaller ones learn from fresher experience.
const LARGEST_BATCH: u32 = 32;
/// Keeps the time and memory of a batch bounded when the budget is large.
const POSITIONS_PER_BATCH: u32 = 4_000_000;

impl<H: Heuristic> Training<H> {
    /// How much of the epoch is done, from 0 to 1.
    pub(crate) fn fraction(&self) -> f64 {
        if self.practises() {
            1.0 - f64::from(self.samples_left().unwrap_or(0)) / f64::from(self.settings.practice)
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
        let (generated, is_last) = if let Some(left @ 1..) = self.samples_left() {
            let generated = self.practise(left.min(SAMPLES_PER_STEP));
            (generated, left <= SAMPLES_PER_STEP && !self.settings.search.learner.has_table())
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

    pub(super) fn samples_per_epoch(&self) -> u32 {
        if self.practises() { self.settings.practice } else { 0 }
    }

    /// The samples that this epoch still has to practise. Only a forged checkpoint gives `None`.
    pub(super) fn samples_left(&self) -> Option<u32> {
        let due = (u64::from(self.state.cursor.epochs) + 1) * u64::from(self.samples_per_epoch());
        let done = self.state.practice.as_ref().map_or(0, Practice::samples);
        due.checked_sub(done)?.try_into().ok()
    }

    fn practise(&mut self, samples: u32) -> u64 {
        let seed = self.settings.seed;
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

    pub(super) fn prepare_model(&mut self) {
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
        let is_policy = self.solver().is_policy();
        let run = |&(index, weight): &Task| {
            let start = self.starts[index];
            if is_policy {
                search.replay(start, abandoned)
            } else {
                search.run(start, weight, abandoned)
            }
        };
        batch.map(run).collect()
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
