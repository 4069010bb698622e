//! Games in a browser, with no network.

pub(super) mod page;
pub(crate) mod replay;
