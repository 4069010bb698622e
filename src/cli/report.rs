//! `rooklab report`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::Args;

use super::compare::{FocusFlags, analyse};
use crate::harness::Error;
use crate::harness::compare::text::notes;
use crate::harness::console;
use crate::harness::flags::threads_flag;
use crate::harness::numbers::counted;
use crate::harness::output::{Output, drawn_like};
use crate::harness::plot::Picture;
use crate::harness::report;
use crate::lab::Lab;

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
    /// Also write each plot and board as an SVG file in this folder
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
        let mut page = Output::create(&self.out, report::Report::begins, selection.paths())?;

        let analysis = analyse(lab, &selection, true)?;
        notes::beside_figures(&analysis).into_iter().for_each(console::warn);
        let report = report::Report::new(&analysis);
        page.write_all(report.html.as_bytes())?;
        let is_file = !page.is_standard();
        page.finish()?;
        if is_file {
            console::note(&format!("Wrote {}.", self.out.display()));
        }
        let Some(folder) = &self.plots else { return Ok(()) };
        let shown = folder.display();
        fs::create_dir_all(folder).with_context(|| format!("cannot create the folder {shown}"))?;
        for Picture { file_name, svg, .. } in &report.pictures {
            let path = folder.join(file_name);
            let mut file = Output::create(&path, drawn_like(svg), selection.paths())?;
            file.write_all(svg.as_bytes())?;
            file.finish()?;
        }
        let files = counted(report.pictures.len() as u64, "SVG files");
        console::note(&format!("Wrote {files} in {shown}."));
        Ok(())
    }
}
