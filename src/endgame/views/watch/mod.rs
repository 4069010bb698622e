//! Playback in a terminal: its state, its keys and its screen. The terminal itself is `cli`'s.

mod board;
mod content;
mod keys;
mod panel;
mod player;
mod ranks;
mod screen;
#[cfg(test)]
mod tests;

pub(crate) use board::Look;
pub(crate) use keys::Request;
pub(crate) use player::Player;
pub(crate) use screen::Screen;
