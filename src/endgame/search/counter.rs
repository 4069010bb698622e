//! The one place where generated positions are counted.

/// The next position would be one more than the budget allows.
pub(super) struct OutOfBudget;

#[derive(Debug, Clone, Copy)]
pub(super) struct Counter {
    left: u32,
    budget: u32,
}

impl Counter {
    pub(super) const fn new(budget: u32) -> Self {
        Self { left: budget, budget }
    }

    /// Must be called for each white move before anything looks at its result.
    #[inline]
    pub(super) fn charge(&mut self) -> Result<(), OutOfBudget> {
        self.left = self.left.checked_sub(1).ok_or(OutOfBudget)?;
        Ok(())
    }

    pub(super) const fn generated(self) -> u32 {
        self.budget - self.left
    }

    pub(super) const fn left(self) -> u32 {
        self.left
    }
}
