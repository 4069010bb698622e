//! The files that `--csv` and `--out` must never replace.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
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

/// Whether a CSV may replace the file at `path`: it is one by its name or its header, or is empty.
pub(crate) fn may_take_table(path: &Path) -> bool {
    const LONGEST_HEADER: u64 = 4096;
    let mut header = Vec::new();
    // A file that cannot be read leaves the header empty, and fails to be written if it should.
    let _ = File::open(path)
        .and_then(|file| BufReader::new(file.take(LONGEST_HEADER)).read_until(b'\n', &mut header));
    let is_in_header = |byte: &u8| byte.is_ascii_alphanumeric() || b"_,".contains(byte);
    header.is_empty()
        || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv"))
        || (header.contains(&b',') && header.trim_ascii().iter().all(is_in_header))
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
