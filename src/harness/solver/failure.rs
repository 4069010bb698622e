//! The ways in which a talk with a solver ends early.

/// Why a solver gave no proper answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Failure {
    /// The user has asked to stop, which is no fault of the solver's.
    Stopped,
    /// What the solver did, in words that follow "the solver".
    Fault(String),
}

impl Failure {
    pub(crate) fn fault(cause: impl Into<String>) -> Self {
        Self::Fault(cause.into())
    }
}

/// Ends a solver that asks without end for what costs nothing, and so is never silent.
#[derive(Default)]
pub(crate) struct Patience {
    spent: u64,
    free_requests: u64,
}

impl Patience {
    /// So many free requests in a row are allowed, and one more for each unit of the budget spent.
    const FREE_REQUESTS: u64 = 10_000;

    /// Notes a request, after which `spent` of the budget is gone.
    pub(crate) fn note(&mut self, spent: u64) -> Result<(), Failure> {
        let free_requests = if spent == self.spent { self.free_requests + 1 } else { 0 };
        *self = Self { spent, free_requests };
        if free_requests > Self::FREE_REQUESTS + spent {
            return Err(Failure::fault(format!(
                "sent {free_requests} requests in a row that spent nothing; \
                 it must say \"done\" once \"left\" is 0"
            )));
        }
        Ok(())
    }
}
