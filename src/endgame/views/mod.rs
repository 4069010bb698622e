//! The endgame's games, summaries and learning curves.

pub(crate) mod curve;
pub(crate) mod experience;
pub(crate) mod hard_copy;
pub(crate) mod html;
mod pgn;
pub(crate) mod report;
pub(crate) mod scene;
pub(crate) mod summary;
mod svg;
pub(crate) mod text;
pub(crate) mod watch;
