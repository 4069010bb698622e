//! The endgame's games, summaries and learning curves.

pub(crate) mod analysis;
pub(crate) mod hard_copy;
pub(crate) mod html;
pub(crate) mod marking;
mod metrics;
mod plots;
mod report;
pub(crate) mod scene;
pub(crate) mod summary;
pub(crate) mod svg;
pub(crate) mod text;
pub(crate) mod watch;
