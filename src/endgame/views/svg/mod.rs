//! Games as vector pictures. The pieces are shapes, so they need no font.

pub(super) mod board;
pub(super) mod sheet;
