//! Boards as people write them.

mod board_file;
