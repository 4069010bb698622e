//! `rooklab compare`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use itertools::Itertools;

use crate::harness::cli::focus::FocusFlags;
use crate::harness::compare::Analysis;
use crate::harness::compare::text::{self, csv, notes, tables};
use crate::harness::console;
use crate::harness::console::output::{Output, headed_like};
use crate::harness::files::same_file;
use crate::harness::{Error, Puzzles};

/// Say which of some runs leads, and how sure that is
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab compare runs/first
  rooklab compare breadth-first.csv runs/first
  rooklab compare runs/quickstart --cost 2500000 --latex table.tex
  rooklab compare marks.csv --details
  rooklab compare old=runs/a0,runs/a1,runs/a2 new=runs/b0,runs/b1,runs/b2")]
pub(crate) struct Compare {
    #[command(flatten)]
    focus: FocusFlags,
    /// Also print every measure, with its interval and its verdict against the baseline
    #[arg(long)]
    details: bool,
    /// Write a row for each run and measure; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the answer and all the tables as Markdown; - is standard output
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write the short table for LaTeX's booktabs; - is standard output
    #[arg(long, value_name = "FILE")]
    latex: Option<PathBuf>,
}

impl Compare {
    pub(crate) fn run(self, puzzles: Puzzles) -> anyhow::Result<()> {
        let paths = [&self.csv, &self.markdown, &self.latex].into_iter().flatten();
        if paths.array_combinations().any(|[a, b]| same_file(a, b)) {
            bail!(Error::usage("two outputs have the same file; give each a file of its own"));
        }
        let selection = self.focus.selection();
        let create = |path: Option<PathBuf>, is_own: &dyn Fn(&str) -> bool| {
            path.map(|path| Output::create(&path, is_own, selection.paths(), puzzles)).transpose()
        };
        let mut outputs = [
            create(self.csv, &headed_like(csv::HEADER.as_bytes()))?,
            create(self.markdown, &is_own_markdown)?,
            create(self.latex, &is_own_latex)?,
        ];
        let prints = !outputs.iter().flatten().any(Output::is_standard);

        let analysis = Analysis::of(&selection, false, puzzles, &mut console::warn)?;
        let [table, markdown, latex] = &mut outputs;
        if let Some(out) = table {
            csv::write(&analysis, out)?;
        }
        if let Some(out) = markdown {
            out.write_all(text::whole(&analysis).to_markdown().as_bytes())?;
        }
        if let Some(out) = latex {
            let mut tables =
                analysis.comparisons.iter().map(|each| tables::ranking(each).to_latex());
            out.write_all(tables.join("\n").as_bytes())?;
        }
        outputs.into_iter().flatten().try_for_each(Output::finish)?;
        if !prints {
            notes::beside_figures(&analysis).into_iter().for_each(console::warn);
        } else if self.details {
            console::print(text::whole(&analysis).to_text())?;
        } else {
            console::print(text::summary(&analysis).to_text())?;
        }
        Ok(())
    }
}

/// Ours has only the answer, whose sentences all name a row, and a caption above the short table.
fn is_own_markdown(text: &str) -> bool {
    let is_answer = |line: &str| {
        line.is_empty()
            || ["“", "Only “", "The costs differ: “"].iter().any(|it| line.starts_with(it))
    };
    let mut lines = text.lines().skip_while(|line| is_answer(line));
    lines.next_tuple().is_some_and(|(caption, _, header)| {
        caption.starts_with("**") && header.starts_with("| run | rank |")
    })
}

fn is_own_latex(text: &str) -> bool {
    let starts = ["% ", "\\begin{tabular}", "\\toprule", "run & rank &"];
    let mut lines = text.lines();
    starts.iter().all(|start| lines.next().is_some_and(|line| line.starts_with(start)))
}
