//! The files that `--csv` and `--out` must never replace.

use std::path::Path;

use super::Puzzles;
use super::files::{Text, parent};
use super::run::{DESCRIPTION, INPUTS, Saved, is_run};
use super::study::{self, Experiment, Manifest};

/// Nobody types more than this, and reading more would hold the command up.
const LARGEST_CHECKED: u64 = 64 << 20;

/// What `path` is, in words that follow its name, if it must stay.
pub(crate) fn protection(path: &Path, puzzles: Puzzles) -> Option<&'static str> {
    let (folder, name) = (parent(path), path.file_name()?.to_str().unwrap_or_default());
    let is_of_a_run = name == DESCRIPTION
        || puzzles.iter().map(|puzzle| puzzle.profile()).any(|profile| {
            profile.views.contains(&name) || profile.logs.iter().any(|log| log.name == name)
        });
    if Saved::is_file(path)
        || (is_of_a_run && is_run(folder))
        || (path.exists() && folder.ends_with(INPUTS) && is_run(parent(folder)))
    {
        Some("belongs to a run")
    } else if Manifest::is_in(folder) && study::FILES.contains(&name) {
        Some("belongs to a study")
    } else {
        input_in(path, puzzles)
    }
}

/// Whether `path` is the report of a study.
pub(crate) fn is_study_report(path: &Path) -> bool {
    path.ends_with(study::REPORT) && Manifest::is_in(parent(path))
}

/// It is an easy slip to give an input after `--csv`.
fn input_in(path: &Path, puzzles: Puzzles) -> Option<&'static str> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= LARGEST_CHECKED)?;
    let text = Text::read(path, &mut drop).ok()?;
    if Experiment::resembles(&text.content) {
        return Some("is an experiment file");
    }
    puzzles.iter().find_map(|puzzle| puzzle.recognise(&text.content))
}
