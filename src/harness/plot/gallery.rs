//! Pictures, as a report shows them.

use super::Plot;

/// Pictures under a heading.
pub(crate) struct Gallery {
    pub heading: &'static str,
    pub introduction: String,
    pub pictures: Vec<Picture>,
}

/// A plot or a board.
pub(crate) struct Picture {
    /// Distinct within a report, and free of users' text.
    pub file_name: String,
    pub svg: String,
    pub caption: String,
}

impl Picture {
    /// There is none of a plot without data.
    pub(crate) fn of(name: &str, plot: &Plot, caption: impl Into<String>) -> Option<Self> {
        plot.has_data().then(|| Self::new(name, plot.to_svg(), caption))
    }

    pub(crate) fn new(name: &str, svg: String, caption: impl Into<String>) -> Self {
        Self { file_name: format!("{name}.svg"), svg, caption: caption.into() }
    }
}
