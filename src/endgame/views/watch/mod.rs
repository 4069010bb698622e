//! Playback in a terminal: its state, its keys and its screen. The command owns the terminal.

mod board;
mod keys;
mod player;
mod screen;
#[cfg(test)]
mod tests;

pub(crate) use board::Look;
pub(crate) use keys::KeyCommand;
pub(crate) use player::Player;
pub(crate) use screen::Screen;
