//! How to train.

use std::ops::RangeInclusive;

use crate::endgame::{Error, Game, Rules, SearchSettings, Size};

const TABLE_LIMITS: RangeInclusive<u32> = 1..=100_000_000;
const PRACTICE: RangeInclusive<u32> = 1..=1_000_000_000;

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
    /// The samples that the policy strategy learns from in each epoch.
    pub practice: u32,
    /// The smallest and the largest board that it practises on, if not just that of the problems.
    pub practice_sizes: Option<(Size, Size)>,
}

impl Default for TrainingSettings {
    fn default() -> Self {
        Self {
            search: SearchSettings::default(),
            seed: 0,
            table_limit: 1_000_000,
            practice: 500_000,
            practice_sizes: None,
        }
    }
}

impl TrainingSettings {
    pub(super) fn check(&self, rules: Rules) -> Result<(), Error> {
        self.search.check()?;
        Error::check_range("table-limit", &self.table_limit, &TABLE_LIMITS)?;
        Error::check_range("practice", &self.practice, &PRACTICE)?;
        match self.practice_sizes {
            Some((first, last)) if first > last => Err(Error::Setting {
                name: "practice-sizes",
                expected: "a range with the smaller board first".to_owned(),
                found: format!("{}..{}", first.get(), last.get()),
            }),
            Some((_, size)) => Game::check(Rules { size, ..rules }),
            None => Ok(()),
        }
    }
}
