//! A shell script that brings its own input files, and so works in an empty folder.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf, absolute};

use maud::{Markup, html};

use crate::harness::console::shell_word;
use crate::harness::files::{self, Text};
use crate::harness::report::html::lines;
use crate::input::printable;

/// The script writes its files here, where they replace none of the user's.
pub(super) const INPUTS: &str = "report-inputs";
/// The bytes of input that a page may hold. Further files are copied from where they are.
const MOST_HELD: u64 = 1 << 20;

/// A longer file is shown in a box that scrolls.
const MOST_LINES: usize = 40;

#[derive(Default)]
pub(crate) struct Script {
    steps: Vec<Step>,
    held: u64,
    folders: HashSet<PathBuf>,
    taken: HashSet<PathBuf>,
    /// The files that [`Self::input`] has written, by their text.
    inputs: HashMap<String, PathBuf>,
}

enum Step {
    Line(String),
    /// The body of a here-document.
    Text(String),
}

impl Script {
    pub(super) fn line(&mut self, line: impl Into<String>) {
        self.steps.push(Step::Line(line.into()));
    }

    /// A path in `folder` that nothing else has: `wanted`, or else one with its file name.
    pub(super) fn place(&mut self, folder: &Path, wanted: &Path) -> PathBuf {
        let wanted: PathBuf =
            wanted.components().filter(|part| *part != Component::CurDir).collect();
        let name = wanted.file_name().unwrap_or_default().to_string_lossy();
        // A comma would split a list of seeds, and a hyphen begin a flag.
        let name = name.trim_start_matches('-').replace(',', "-");
        let name = if name.is_empty() { "results".to_owned() } else { name };
        let is_usable = wanted.components().all(|part| matches!(part, Component::Normal(_)))
            && wanted.to_str().is_some_and(|text| {
                !text.is_empty() && !text.starts_with('-') && !text.contains(',')
            });
        let first = if is_usable { wanted.clone() } else { name.clone().into() };
        let (mut path, mut number) = (folder.join(first), 1);
        while !self.taken.insert(path.clone()) {
            number += 1;
            path = folder.join(format!("{number}-{name}"));
        }
        path
    }

    /// Makes the folder of `file`.
    pub(super) fn prepare(&mut self, file: &Path) {
        let folder = files::parent(file);
        let is_made = folder == "." || (self.taken.contains(folder) && !folder.starts_with(INPUTS));
        if !is_made && self.folders.insert(folder.to_owned()) {
            self.line(format!("mkdir -p {}", shell_word(folder)));
        }
    }

    /// Makes a file with the text of `original`, unless there is one already, and gives its path.
    pub(super) fn input(&mut self, original: &Path) -> PathBuf {
        let text = self.fitting(original);
        if let Some(known) = text.as_ref().and_then(|text| self.inputs.get(text)) {
            return known.clone();
        }
        let path = self.place(INPUTS.as_ref(), original.file_name().unwrap_or_default().as_ref());
        self.inputs.extend(text.map(|text| (text, path.clone())));
        self.copy(original, &path);
        path
    }

    pub(super) fn copy(&mut self, original: &Path, path: &Path) {
        if let Some(text) = self.fitting(original) {
            return self.write(path, text);
        }
        self.prepare(path);
        if original.is_file() {
            self.line("# This file is too large for the page to hold.");
            let original = absolute(original).unwrap_or_else(|_| original.to_owned());
            self.line(format!("cp {} {}", shell_word(&original), shell_word(path)));
        } else {
            self.line(format!(
                "# First put a copy of {} at {}.",
                shell_word(original),
                shell_word(path)
            ));
        }
    }

    pub(super) fn write(&mut self, path: &Path, text: String) {
        let mut end = "END".to_owned();
        while text.lines().any(|line| line == end) {
            end.push('_');
        }
        self.prepare(path);
        self.held += text.len() as u64;
        self.line(format!("cat > {} <<'{end}'", shell_word(path)));
        self.steps.extend([Step::Text(text), Step::Line(end)]);
    }

    /// The text of a file, if there is room for it.
    fn fitting(&self, file: &Path) -> Option<String> {
        let length = file.metadata().ok().filter(std::fs::Metadata::is_file)?.len();
        (self.held + length <= MOST_HELD)
            .then(|| Some(Text::read(file, &mut drop).ok()?.content))?
    }

    pub(crate) fn section(&self) -> Markup {
        html! {
            section {
                h2 { "To reproduce" }
                p.aside {
                    "Copy all of this into a POSIX shell, such as Git Bash on Windows, in an empty \
                     folder."
                    @if self.held > 0 { " It writes its own input files." }
                }
                pre {
                    @for step in &self.steps {
                        @match step {
                            Step::Line(line) => { (printable(line)) "\n" }
                            Step::Text(text) => { span.file.long[text.lines().count() > MOST_LINES] { (lines(text)) } }
                        }
                    }
                }
            }
        }
    }
}
