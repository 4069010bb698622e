//! Problems and games as text: the notations, problem files, and the referee of printed games.

pub(super) mod notation;
pub(super) mod problems;
pub(super) mod referee;
