//! Training: searching problems again and again, and keeping what the searches found.

mod backup;
mod schedule;
mod search;
mod training;

pub(crate) use schedule::Bookmark;
pub use training::{Training, TrainingSettings};
