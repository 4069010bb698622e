//! The one rule for outputs: a file is replaced only by another of its kind.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::harness::Puzzles;
use crate::harness::files::parent;
use crate::harness::run::{DESCRIPTION, INPUTS, Saved, is_run};
use crate::harness::study::{self, Experiment, Manifest};
use crate::input;

/// What a flag writes.
#[derive(Clone, Copy)]
pub(crate) struct FileKind {
    /// As in "it is a CSV file".
    pub name: &'static str,
    /// A file with one of these is taken for this kind, unless its content says otherwise.
    pub extensions: &'static [&'static str],
    /// Whether a text is of this kind, whatever its file is called.
    pub is_one: fn(&str) -> bool,
}

impl FileKind {
    pub(crate) const CSV: Self = Self {
        name: "a CSV file",
        extensions: &["csv"],
        is_one: |text| {
            let header = text.lines().next().unwrap_or_default();
            header.contains(',') && header.chars().all(|c| c.is_alphanumeric() || "_,".contains(c))
        },
    };
    pub(crate) const HTML: Self = Self {
        name: "an HTML page",
        extensions: &["html", "htm"],
        is_one: |text| text.starts_with("<!DOCTYPE html"),
    };
    pub(crate) const SVG: Self = Self {
        name: "an SVG picture",
        extensions: &["svg"],
        is_one: |text| text.starts_with("<svg"),
    };
    pub(crate) const MARKDOWN: Self = Self {
        name: "a Markdown file",
        extensions: &["md", "markdown"],
        is_one: |text| text.lines().any(|line| line.starts_with('|') && line.contains("--")),
    };

    /// Fails, with words that follow the file's name, if there is a file of another kind at `path`.
    pub(super) fn check_replaceable(self, path: &Path, puzzles: Puzzles) -> Result<(), String> {
        if let Some(owner) = owner(path, puzzles) {
            return Err(format!("belongs to {owner}"));
        }
        // A file that cannot be read is judged by its name.
        let text = path.is_file().then(|| excerpt(path).unwrap_or_else(|_| "?".into()));
        let Some(text) = text.filter(|text| !text.trim().is_empty()) else { return Ok(()) };
        let extension = path.extension().unwrap_or_default();
        let is_named_so = self.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own));
        match evident_kind(&text, puzzles) {
            Some(found) if found != self.name => Err(format!("is {found}")),
            None if !is_named_so && !(self.is_one)(&text) => Err(format!("is not {}", self.name)),
            _ => Ok(()),
        }
    }
}

/// The files of runs and studies are of kinds that no flag writes.
fn owner(path: &Path, puzzles: Puzzles) -> Option<&'static str> {
    let (folder, name) = (parent(path), path.file_name()?.to_str().unwrap_or_default());
    let is_of_a_run = name == DESCRIPTION
        || puzzles.iter().map(|puzzle| puzzle.profile()).any(|profile| {
            profile.views.contains(&name) || profile.logs.iter().any(|log| log.name == name)
        });
    if Saved::is_file(path)
        || (is_of_a_run && is_run(folder))
        || (path.exists() && folder.ends_with(INPUTS) && is_run(parent(folder)))
    {
        Some("a run")
    } else {
        (Manifest::is_in(folder) && study::FILES.contains(&name)).then_some("a study")
    }
}

/// The kind that `text` is beyond doubt. Pages and pictures come first, as they may show any input.
fn evident_kind(text: &str, puzzles: Puzzles) -> Option<&'static str> {
    let markup = [FileKind::HTML, FileKind::SVG].into_iter().find(|kind| (kind.is_one)(text));
    markup
        .map(|kind| kind.name)
        .or_else(|| Experiment::resembles(text).then_some("an experiment file"))
        .or_else(|| puzzles.iter().find_map(|puzzle| puzzle.recognise(text)))
}

/// A file's text, or of a large one the whole lines at its start and its end.
fn excerpt(path: &Path) -> io::Result<String> {
    const START: u64 = 1 << 16;
    const END: i64 = 1 << 11;
    let (mut file, mut start, mut end) = (File::open(path)?, Vec::new(), Vec::new());
    file.by_ref().take(START).read_to_end(&mut start)?;
    let start = input::decode(start).or(Err(io::ErrorKind::InvalidData))?.text;
    if file.metadata()?.len() <= START {
        return Ok(start);
    }
    file.seek(SeekFrom::End(-END))?;
    file.read_to_end(&mut end)?;
    let end = String::from_utf8_lossy(&end);
    let start = start.rsplit_once('\n').map_or(&*start, |(lines, _)| lines);
    Ok(format!("{start}\n{}", end.split_once('\n').unwrap_or_default().1))
}
