//! Training: searching problems again and again, and keeping what the searches found.

mod backup;
mod plan;
mod study;
mod training;

pub(crate) use plan::Bookmark;
pub use training::{Training, TrainingSettings};
