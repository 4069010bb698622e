//! What a puzzle shows of a comparison, beyond the tables of its measures.

use maud::Markup;

use super::Comparison;
use super::text::document::Table;
use crate::harness::plot::Gallery;

/// A puzzle's own tables and pictures. `()` has none.
pub(crate) trait Exhibits {
    /// What is plainly so of the results of `other` against those of `first`, whatever a test makes
    /// of it, in whole sentences.
    fn remark(&self, _: &Comparison, _first: usize, _other: usize) -> Option<String> {
        None
    }

    fn tables(&self, _: &Comparison) -> Vec<Table> {
        Vec::new()
    }

    fn galleries(&self, _: &Comparison) -> Vec<Gallery> {
        Vec::new()
    }

    fn appendix(&self, _: &Comparison) -> Option<Appendix> {
        None
    }
}

impl Exhibits for () {}

/// HTML that follows the pictures in a report.
pub(crate) struct Appendix {
    /// Styles and scripts, which the page holds once however many appendices need them.
    pub assets: Markup,
    pub section: Markup,
}
