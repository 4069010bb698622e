//! Boards as people write them, and evolutions as serde stores them.

mod board_file;
mod stored;
