//! An analysis as a document, and that as terminal text, Markdown or CSV.

pub(crate) mod csv;
pub(crate) mod document;
pub(crate) mod findings;
pub(crate) mod notes;
pub(crate) mod tables;
pub(crate) mod wording;

use self::document::{Block, Document};
use crate::harness::compare::Analysis;

/// A ranking opens its comparison. The findings come last, which a terminal thus leaves on screen.
pub(crate) fn document(analysis: &Analysis) -> Document {
    let mut blocks = Vec::new();
    for comparison in &analysis.comparisons {
        blocks.push(Block::Heading(tables::title(comparison)));
        if comparison.is_ranked() {
            blocks.push(Block::List(vec![findings::ranking(comparison)]));
        }
        blocks.extend(tables::of(comparison).into_iter().map(Block::Table));
    }
    let sections = [("Notes", notes::notes(analysis)), ("Findings", findings::findings(analysis))];
    for (heading, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
        blocks.extend([Block::Heading(heading.to_owned()), Block::List(items)]);
    }
    Document(blocks)
}
