//! Problems and games as text: the notations, problem files, and the referee of printed games.

mod diagram;
pub(super) mod notation;
mod pgn;
mod position;
pub(crate) mod problems;
pub(super) mod referee;
pub(super) mod sampler;
#[cfg(test)]
mod tests;
mod transcript;
