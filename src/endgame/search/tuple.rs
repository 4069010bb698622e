//! Small tuples of coordinates, numbered so that each value can select weights of its own.

/// One of a fixed number of values.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tuple {
    pub value: u32,
    pub values: u32,
}

impl Tuple {
    #[inline]
    pub(crate) const fn new(value: i32, values: i32) -> Self {
        Self { value: value as u32, values: values as u32 }
    }

    /// An offset in lines. Everything beyond `reach` looks alike.
    #[inline]
    pub(crate) fn clamped(lines: i32, reach: i32) -> Self {
        Self::new(lines.clamp(-reach, reach) + reach, 2 * reach + 1)
    }

    /// Which edge a line is nearer to, and how near, up to `reach`.
    #[inline]
    pub(crate) fn edge(line: i32, side: i32, reach: i32) -> Self {
        let from_far_edge = 2 * reach + 1 - (side - 1 - line).min(reach);
        Self::new(if 2 * line < side { line.min(reach) } else { from_far_edge }, 2 * reach + 2)
    }

    #[inline]
    pub(crate) const fn and(self, other: Self) -> Self {
        Self { value: self.value * other.values + other.value, values: self.values * other.values }
    }
}
