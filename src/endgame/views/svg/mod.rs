//! Games as vector pictures. The pieces are shapes, so they need no font.

pub(crate) mod analysis;
pub(super) mod board;
pub(super) mod sheet;
