//! Training: searching and practising again and again, and keeping what was found.

mod backup;
mod logged;
mod practice;
mod schedule;
mod search;
mod settings;
mod training;

pub(crate) use logged::LoggedMate;
pub(crate) use practice::StoredPractice;
pub(crate) use schedule::EpochCursor;
pub use settings::TrainingSettings;
pub use training::Training;
pub(crate) use training::TrainingState;
