//! Everything between the two problems and the disk: runs, their logs, and studies of many runs.

pub(crate) mod cells;
pub(crate) mod choice;
pub(crate) mod compare;
pub(crate) mod endgame;
mod error;
pub(crate) mod files;
mod protection;
pub(crate) mod run;
pub(crate) mod study;
pub(crate) mod teams;

pub use endgame::load_experience;
pub(crate) use error::Error;
pub use error::LoadError;
pub(crate) use protection::protection;
