//! Teams' side of the solver protocol.

mod messages;
mod outside;
mod session;

pub(super) use outside::{Outside, StoredOutside};
