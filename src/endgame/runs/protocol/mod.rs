//! The endgame's side of the solver protocol.

mod attempts;
mod dialogue;
mod messages;
mod outside;
mod session;
#[cfg(test)]
mod tests;

pub(crate) use outside::Outside;
pub(crate) use session::Briefing;
use session::Session;
