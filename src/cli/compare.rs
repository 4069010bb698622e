//! `rooklab compare` and `rooklab report`, which choose their results by the same flags.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use itertools::Itertools;

use crate::harness::compare::{Analysis, Argument, Focus, Selection, Set, latex, tables, text};
use crate::harness::files::same_file;
use crate::harness::flags::threads_flag;
use crate::harness::numbers::{counted, some_of};
use crate::harness::output::{Output, headed_like};
use crate::harness::settings::choice;
use crate::harness::{Error, console, report};
use crate::lab::{Lab, PUZZLES, with_puzzle};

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
    /// Write the short table, with its intervals, for LaTeX's booktabs; - is standard output
    #[arg(long, value_name = "FILE")]
    latex: Option<PathBuf>,
}

impl Compare {
    pub(crate) fn run(self, lab: &Lab) -> anyhow::Result<()> {
        let paths = [&self.csv, &self.markdown, &self.latex].into_iter().flatten();
        if paths.array_combinations().any(|[a, b]| same_file(a, b)) {
            bail!(Error::usage("two outputs have the same file; give each a file of its own"));
        }
        let selection = self.focus.selection();
        let create = |path: Option<PathBuf>, is_own: &dyn Fn(&str) -> bool| {
            path.map(|path| Output::create(&path, is_own, selection.paths())).transpose()
        };
        let mut outputs = [
            create(self.csv, &headed_like(tables::CSV_HEADER.as_bytes()))?,
            create(self.markdown, &is_own_markdown)?,
            create(self.latex, &latex::begins)?,
        ];
        let prints = !outputs.iter().flatten().any(Output::is_standard);

        let analysis = analyse(lab, &selection, false)?;
        let [table, markdown, tabular] = &mut outputs;
        if let Some(out) = table {
            tables::write_csv(&analysis, out)?;
        }
        if let Some(out) = markdown {
            out.write_all(text::whole(&analysis).to_markdown().as_bytes())?;
        }
        if let Some(out) = tabular {
            out.write_all(analysis.comparisons.iter().map(latex::table).join("\n").as_bytes())?;
        }
        outputs.into_iter().flatten().try_for_each(Output::finish)?;
        if !prints {
            text::beside_figures(&analysis).into_iter().for_each(console::warn);
        } else if self.details {
            console::print(text::whole(&analysis).to_text())?;
        } else {
            console::print(text::summary(&analysis).to_text())?;
        }
        Ok(())
    }
}

#[derive(Args)]
struct FocusFlags {
    /// Runs, study folders, or CSVs from `solve --csv` or `check --csv`. NAME=A,B,C makes one row of
    /// runs that differ only in their seed. A single run is compared with its own start
    #[arg(required = true, value_name = "RESULTS")]
    results: Vec<PathBuf>,
    /// The row that the detailed tables compare the others with [default: the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Keep only this row, or the cells with this KEY=VALUE; repeat it for more. A single row is
    /// still compared with the baseline
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// The epoch or generation that counts [default: the last]
    #[arg(long, visible_alias = "generation", value_name = "N")]
    epoch: Option<u32>,
    /// Take each row as it stood within a cost of N positions or evaluations, inherited ones included
    #[arg(long, value_name = "N", conflicts_with = "epoch")]
    cost: Option<u64>,
    /// As --cost, for evolutions only [default: a study's total]
    #[arg(long, value_name = "N", conflicts_with_all = ["epoch", "cost"])]
    evaluations: Option<NonZeroU64>,
    /// The problems that count [default: test, unless another row has only the training problems]
    #[arg(long, value_name = "SET", value_parser = choice::<Set>())]
    set: Option<Set>,
}

impl FocusFlags {
    fn selection(&self) -> Selection {
        Selection {
            arguments: self.results.iter().map(|typed| Argument::parse(typed)).collect(),
            focus: Focus {
                round: self.epoch,
                set: self.set,
                cost: self.cost,
                evaluations: self.evaluations.map(Into::into),
            },
            baseline: self.baseline.clone(),
            only: self.only.clone(),
        }
    }
}

pub(super) fn analyse(
    lab: &Lab,
    selection: &Selection,
    is_for_report: bool,
) -> Result<Analysis, Error> {
    Analysis::of(selection, is_for_report, PUZZLES, &mut console::warn, |loader| {
        with_puzzle!(lab, loader.puzzle, |puzzle| loader.compare(puzzle))
    })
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

/// Write a comparison as one HTML page, with plots and games
#[derive(Args)]
#[command(arg = threads_flag(), after_help = "\
Examples:
  rooklab report runs/first --out report.html
  rooklab report runs/quickstart --out report.html --plots figures")]
pub(crate) struct Report {
    /// The page to write; - is standard output
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    /// Also write each plot and board as an SVG file in this folder, in place of an earlier report's
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    #[command(flatten)]
    focus: FocusFlags,
}

impl Report {
    pub(crate) fn run(self, lab: &Lab) -> anyhow::Result<()> {
        let is_other_type = |kind: &std::ffi::OsStr| {
            !["html", "htm"].iter().any(|html| kind.eq_ignore_ascii_case(html))
        };
        if self.out.extension().is_some_and(is_other_type) {
            bail!(Error::usage("a report is HTML, so name a .html file after --out"));
        }
        let selection = self.focus.selection();
        let page = Output::create(&self.out, report::Report::begins, selection.paths())?;

        let analysis = analyse(lab, &selection, true)?;
        text::beside_figures(&analysis).into_iter().for_each(console::warn);
        let report = report::Report::new(&analysis);
        let is_file = !page.is_standard();
        page.finish_with(&report.html)?;
        if is_file {
            console::note(&format!("Wrote {}.", self.out.display()));
        }
        let Some(folder) = &self.plots else { return Ok(()) };
        let selected = selection.paths().cloned().collect_vec();
        let left = report::folder::replace(folder, &report.pictures, &selected)?;
        let (files, shown) = (counted(report.pictures.len() as u64, "SVG files"), folder.display());
        console::note(&format!("Wrote {files} in {shown}."));
        if !left.is_empty() {
            console::warn(format!(
                "{shown} also holds pictures that are not of this report: {}. Those that were \
                 edited, renamed or drawn by another command are never removed.",
                some_of(left, 3)
            ));
        }
        Ok(())
    }
}
