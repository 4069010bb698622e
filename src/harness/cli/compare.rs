//! `rooklab compare`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;

use crate::harness::Puzzles;
use crate::harness::cli::focus::FocusFlags;
use crate::harness::compare::Analysis;
use crate::harness::compare::text::{csv, document, notes};
use crate::harness::console;
use crate::harness::console::FileKind;
use crate::harness::console::output::Output;
use crate::harness::console::usage::Usage;
use crate::harness::files::same_file;

/// It is a kind of its own, because any other CSV may be an input that was typed after `--csv`.
const COMPARISON: FileKind = FileKind {
    name: "a table that `compare --csv` wrote",
    extensions: &[],
    is_one: |text| text.starts_with("run,set,round,"),
};

/// Say which of some runs is best, and how sure that is
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab compare runs/first
  rooklab compare breadth-first.csv runs/first
  rooklab compare runs/quickstart --baseline table --markdown table.md
  rooklab compare old=runs/a0,runs/a1,runs/a2 new=runs/b0,runs/b1,runs/b2")]
pub(crate) struct Compare {
    #[command(flatten)]
    focus: FocusFlags,
    /// Write a row for each run and measure; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the tables and findings as Markdown; - is standard output
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
}

impl Compare {
    pub(crate) fn run(self, puzzles: Puzzles) -> anyhow::Result<()> {
        if self.csv.as_ref().zip(self.markdown.as_ref()).is_some_and(|(a, b)| same_file(a, b)) {
            bail!(Usage("--csv and --markdown name the same file; name two"));
        }
        let selection = self.focus.selection();
        let create = |path: &Option<PathBuf>, kind, other: &Option<PathBuf>| {
            path.as_ref()
                .map(|path| Output::create(path, kind, selection.paths().chain(other), puzzles))
                .transpose()
        };
        let mut table = create(&self.csv, COMPARISON, &self.markdown)?;
        let mut markdown = create(&self.markdown, FileKind::MARKDOWN, &self.csv)?;
        let prints = !table.iter().chain(&markdown).any(Output::is_standard);

        let analysis = Analysis::of(&selection, false, puzzles, &mut console::warn)?;
        let document = document(&analysis);
        table.iter_mut().try_for_each(|out| csv::write(&analysis, out))?;
        markdown.iter_mut().try_for_each(|out| out.write_all(document.to_markdown().as_bytes()))?;
        table.into_iter().chain(markdown).try_for_each(Output::finish)?;
        if prints {
            console::print(document.to_text())?;
        } else {
            notes::warnings(&analysis).into_iter().for_each(console::warn);
        }
        Ok(())
    }
}
