//! CSV files that rooklab wrote, but that hold nothing to compare.

use std::path::Path;

use super::sheet::has_columns;
use crate::harness::run::Saved;
use crate::harness::study::Manifest;
use crate::harness::{Error, Puzzles, files};

/// What to give instead of the CSV at `path`, if its `text` is of a known kind.
pub(super) fn explain(path: &Path, text: &str, puzzles: Puzzles) -> Option<Error> {
    let parent = files::parent(path);
    let here = |is_here| if is_here { format!(", {}", parent.display()) } else { String::new() };
    if has_columns(text, "cell,seed,run") {
        let remedy = format!("name the study's folder instead{}", here(Manifest::is_in(parent)));
        return Some(Error::unfit(
            path,
            format!("this is a study's summary of its runs; {remedy}"),
        ));
    }
    let puzzle = puzzles.iter().find(|puzzle| {
        let curve = puzzle.profile().curve().header;
        puzzle.profile().other_csvs.iter().chain([&curve]).any(|columns| has_columns(text, columns))
    })?;
    let (name, command) = (puzzle.profile().name, puzzle.profile().command);
    let here = here(Saved::is_file(&parent.join("experience.bin")));
    let remedy = format!("name the folder of a run of `{command}` instead{here}");
    Some(Error::unfit(path, format!("this {name} CSV is not enough to compare by; {remedy}")))
}
