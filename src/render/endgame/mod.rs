//! The endgame's games, summaries and learning curves.

pub(crate) mod curve;
pub(crate) mod experience;
pub(crate) mod summary;
pub(crate) mod text;
