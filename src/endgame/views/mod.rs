//! The endgame's games, summaries and learning curves.

pub(crate) mod curve;
pub(crate) mod experience;
pub(crate) mod hard_copy;
pub(crate) mod html;
pub(crate) mod marking;
pub(crate) mod ranking;
pub(crate) mod report;
pub(crate) mod scene;
pub(crate) mod summary;
pub(crate) mod svg;
pub(crate) mod text;
pub(crate) mod trace;
pub(crate) mod watch;
