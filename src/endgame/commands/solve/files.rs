//! The files that `solve` writes.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use itertools::Itertools;

use crate::endgame::commands::selection::Selection;
use crate::endgame::runs::{Analysis, Attempt, RESULTS, ResultRow};
use crate::endgame::views::hard_copy::{Format, HardCopy};
use crate::endgame::views::summary::Summary;
use crate::endgame::views::trace;
use crate::harness::Error;
use crate::harness::files::is_standard;
use crate::harness::output::{Output, headed_like};

#[derive(Args)]
pub(super) struct FileFlags {
    /// Write a row for each problem; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the games as .txt, .pgn, .svg (diagrams) or .html (replays); - is standard output
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Out::new))]
    out: Option<Out>,
    /// Write a CSV row for each position generated, with its estimates; - is standard output
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

impl FileFlags {
    pub(super) fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.csv.iter().chain(&self.trace).chain(self.out.iter().map(|out| &out.path))
    }
}

/// The value of `--out`.
#[derive(Clone)]
struct Out {
    path: PathBuf,
    format: Format,
}

impl Out {
    /// A name with no extension, such as `-`, gets text.
    fn new(path: PathBuf) -> Result<Self, &'static str> {
        let format = path.extension().map_or(Ok(Format::Text), |end| end.to_string_lossy().parse());
        Ok(Self { format: format.or(Err("end the name with .txt, .pgn, .svg or .html"))?, path })
    }
}

/// What `--csv`, `--out` and `--trace` ask for.
pub(super) struct Files {
    rows: Option<csv::Writer<Output>>,
    copy: Option<HardCopy<Output>>,
    trace: Option<csv::Writer<Output>>,
}

impl Files {
    /// None of them may be among the files that are `taken`.
    pub(super) fn create(
        flags: &FileFlags,
        selection: &Selection,
        mut taken: Vec<PathBuf>,
    ) -> anyhow::Result<Self> {
        if flags.outputs().filter(|path| is_standard(path)).count() > 1 {
            bail!(Error::usage(
                "--csv, --out and --trace cannot share standard output; name a file"
            ));
        }
        let mut create = |path: &Path, is_own: &dyn Fn(&str) -> bool| {
            let output = Output::create(path, is_own, &taken);
            taken.push(path.to_owned());
            output
        };

        let mut files = Self { rows: None, copy: None, trace: None };
        if let Some(Out { path, format }) = &flags.out {
            let fits = format.check(selection.problems());
            fits.with_context(|| format!("cannot write {}", path.display()))?;
            let provenance = selection.provenance.clone();
            let out = create(path, &|text| format.begins(text))?;
            files.copy = Some(HardCopy::begin(*format, provenance, out)?);
        }
        if let Some(path) = &flags.csv {
            files.rows = Some(begin_csv(create(path, &begins_results)?, RESULTS.header)?);
        }
        if let Some(path) = &flags.trace {
            let out = create(path, &headed_like(trace::HEADER.as_bytes()))?;
            files.trace = Some(begin_csv(out, trace::HEADER)?);
        }
        Ok(files)
    }

    pub(super) fn add(&mut self, attempt: &Attempt, selection: &Selection) -> anyhow::Result<()> {
        let Selection { player, epoch, .. } = selection;
        if let Some(writer) = &mut self.rows {
            writer.serialize(ResultRow::new(
                *epoch,
                selection.set_of(&attempt.problem),
                attempt,
            ))?;
        }
        if let Some(copy) = &mut self.copy {
            copy.add(attempt)?;
        }
        if let Some(writer) = &mut self.trace {
            trace::write_rows(writer, attempt, &Analysis::new(player, attempt.rules.size)?)?;
        }
        Ok(())
    }

    pub(super) fn finish(self, summary: &Summary) -> anyhow::Result<()> {
        self.end(summary)?.into_iter().try_for_each(Output::finish)
    }

    /// Keeps what there is under other names, and returns those.
    pub(super) fn finish_partial(self, summary: &Summary) -> anyhow::Result<Vec<PathBuf>> {
        self.end(summary)?.into_iter().map(Output::finish_partial).flatten_ok().collect()
    }

    /// Completes all files, so that none is put in its place without the others.
    fn end(self, summary: &Summary) -> io::Result<Vec<Output>> {
        let tables = self.rows.into_iter().chain(self.trace);
        let tables =
            tables.map(|writer| writer.into_inner().map_err(csv::IntoInnerError::into_error));
        tables.chain(self.copy.map(|copy| copy.end(summary))).collect()
    }
}

/// Columns are only ever added at the end, and every release has had those up to `budget`.
fn begins_results(text: &str) -> bool {
    text.lines()
        .next()
        .is_some_and(|header| RESULTS.header.starts_with(header) && header.contains(",budget"))
}

fn begin_csv(out: Output, header: &str) -> anyhow::Result<csv::Writer<Output>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    writer.write_record(header.split(','))?;
    Ok(writer)
}
