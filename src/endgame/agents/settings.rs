//! How to train.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::endgame::search::{Arena, Task};
use crate::endgame::{Error, Problem, Rules, SearchSettings, Size};

const TABLE_LIMITS: RangeInclusive<u32> = 1..=100_000_000;
const PRACTICE: RangeInclusive<u32> = 1..=1_000_000_000;
/// Some samples must be fresh, or the memory would never fill.
const REPLAY: RangeInclusive<f64> = 0.0..=0.99;
const EPOCH_COSTS: RangeInclusive<u64> = 1..=1_000_000_000_000;

/// The settings of a training. Start from the default and change fields.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TrainingSettings {
    /// The budget of each problem in each epoch, what is learnt, and how the result is searched.
    pub search: SearchSettings,
    /// Decides the order of the problems and the variety of their searches.
    pub seed: u64,
    /// The most positions in the table, unless the lines of trained problems need more, and in the
    /// replay memory.
    pub table_limit: u32,
    /// The samples that the policy strategy learns from in each epoch.
    pub practice: u32,
    /// The smallest and the largest board that it practises on, if not just that of the problems.
    pub practice_sizes: Option<(Size, Size)>,
    /// The share of its samples that it draws from moves already paid for. At 0 it keeps none.
    pub replay: f64,
    /// The most positions that an epoch may generate. It then goes on until they are nearly spent.
    pub epoch_cost: Option<u64>,
}

impl Default for TrainingSettings {
    fn default() -> Self {
        Self {
            search: SearchSettings::default(),
            seed: 0,
            table_limit: 1_000_000,
            practice: 500_000,
            practice_sizes: None,
            replay: 0.0,
            epoch_cost: None,
        }
    }
}

impl TrainingSettings {
    /// Fails unless there are training problems, and all problems are on the board of `rules`.
    pub(crate) fn task(
        &self,
        rules: Rules,
        problems: Arc<[Problem]>,
        test: &[Problem],
    ) -> Result<Task, Error> {
        let mut sizes = problems.iter().chain(test).map(|problem| problem.position.size());
        if let Some(position) = sizes.find(|&size| size != rules.size) {
            return Err(Error::OtherBoard { position, game: rules.size });
        }
        let first = problems.get(..1).ok_or(Error::NothingToTrainOn)?;
        let starts = test.iter().flat_map(|problem| rules.equivalents(problem.position));
        let mut held_out: FxHashSet<_> = starts.collect();
        // Older releases let the two sets overlap.
        for problem in problems.iter() {
            held_out.remove(&problem.position);
        }
        Ok(Task {
            arena: Arena::new(rules, self.search.budget, first)?,
            held_out,
            problems,
            seed: self.seed,
            epoch_cost: self.epoch_cost,
        })
    }

    /// The largest board that a training under `rules` comes to.
    pub(crate) fn largest_board(&self, rules: Rules) -> Size {
        self.practice_sizes.map_or(rules.size, |(_, last)| last.max(rules.size))
    }

    pub(crate) fn check(&self, rules: Rules) -> Result<(), Error> {
        self.search.check()?;
        Error::check_range("table-limit", &self.table_limit, &TABLE_LIMITS)?;
        Error::check_range("practice", &self.practice, &PRACTICE)?;
        Error::check_range("replay", &self.replay, &REPLAY)?;
        if let Some(cost) = &self.epoch_cost {
            Error::check_range("epoch-cost", cost, &EPOCH_COSTS)?;
        }
        match self.practice_sizes {
            Some((first, last)) if first > last => Err(Error::Setting {
                name: "practice-sizes",
                expected: "a range with the smaller board first".to_owned(),
                found: format!("{}..{}", first.get(), last.get()),
            }),
            Some((_, size)) => Arena::check(Rules { size, ..rules }),
            None => Ok(()),
        }
    }
}
