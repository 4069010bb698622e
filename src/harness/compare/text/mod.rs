//! An analysis in words and tables: the answer, and the details behind it.

pub(crate) mod answer;
pub(crate) mod csv;
pub(crate) mod document;
pub(crate) mod notes;
pub(crate) mod tables;
pub(crate) mod wording;

use self::document::{Block, Document};
use super::analysis::Analysis;

/// For each comparison its answer and its ranking, and then the notes that could change those.
pub(crate) fn summary(analysis: &Analysis) -> Document {
    let mut blocks = Vec::new();
    for comparison in &analysis.comparisons {
        blocks.push(Block::Lead(answer::of(analysis, comparison)));
        blocks.push(Block::Table(tables::ranking(comparison)));
    }
    let warnings = notes::warnings(analysis);
    blocks.extend((!warnings.is_empty()).then_some(Block::List(warnings)));
    Document(blocks)
}

/// Every measure with its intervals and verdicts, and the remaining notes.
pub(crate) fn details(analysis: &Analysis) -> Document {
    let mut blocks = Vec::new();
    for comparison in &analysis.comparisons {
        blocks.push(Block::Heading(tables::title(comparison)));
        blocks.extend(tables::details(comparison).into_iter().map(Block::Table));
    }
    let notes = notes::details(analysis);
    if !notes.is_empty() {
        blocks.extend([Block::Heading("Notes".to_owned()), Block::List(notes)]);
    }
    Document(blocks)
}

pub(crate) fn whole(analysis: &Analysis) -> Document {
    Document([summary(analysis), details(analysis)].into_iter().flat_map(|part| part.0).collect())
}
