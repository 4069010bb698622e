//! Faults of the command line that its parser cannot see.

/// An error with exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Usage(pub &'static str);
