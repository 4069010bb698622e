//! `rooklab solve`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use itertools::Itertools;

use crate::endgame::commands::selection::{Selection, SelectionFlags};
use crate::endgame::runs::{
    Analysis, Attempt, Benchmark, Briefing, Components, RESULTS, ResultRow, Set,
};
use crate::endgame::views::hard_copy::{Format, HardCopy};
use crate::endgame::views::summary::Summary;
use crate::endgame::views::text::GameText;
use crate::endgame::views::trace;
use crate::harness::Puzzles;
use crate::harness::console::output::Output;
use crate::harness::console::progress::Progress;
use crate::harness::console::signals;
use crate::harness::console::usage::Usage;
use crate::harness::console::{self, Stdout};
use crate::harness::files::is_standard;
use crate::harness::solver::SolverFlags;

/// Search for mates, and print the games
#[derive(Args)]
#[command(after_help = "\
Examples:
  rooklab solve --problem TR01
  rooklab solve problems.txt --experience runs/endgame --summary --csv results.csv
  rooklab solve --summary --out games.html
  rooklab solve homework.txt --optimal --out key.svg
  rooklab solve --solver 'python3 experiments/greedy.py' --summary
  rooklab solve --fen 'k7/7R/4K3/8/8/8/8/8 w' --defender perfect")]
pub(crate) struct Solve {
    /// Give shortest games from the tablebase, without a search (up to 16×16)
    #[arg(long, conflicts_with_all = ["SearchOverrides", "experience", "trace", "solver"])]
    optimal: bool,
    /// Print only the summary table
    #[arg(long)]
    summary: bool,
    /// Write a row for each problem; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the games as .txt, .pgn, .svg (diagrams) or .html (replays); - is standard output
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Out::new))]
    out: Option<Out>,
    /// Write a CSV row for each position generated, with what was thought of it; - is standard output
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    selection: SelectionFlags,
}

impl Solve {
    pub(crate) fn run(self, components: &Components, puzzles: Puzzles) -> anyhow::Result<()> {
        let selection = self.selection.resolve(components, puzzles)?;
        let outside = self.selection.brief(&selection, self.solver.program(Path::new(""))?)?;
        signals::catch()?;
        let mut files = Files::create(&self, &selection, outside.as_ref(), puzzles)?;
        let mut benchmark = selection.benchmark()?;
        benchmark.is_traced = self.trace.is_some();
        let key = self.optimal.then(|| selection.answer_key()).transpose()?;
        let prints = !self.outputs().any(|path| is_standard(path));
        let writes_files = self.outputs().any(|path| !is_standard(path));

        let mut summary = Summary::default();
        let mut progress = Progress::new();
        let (mut done, total) = (0, selection.problems.len());
        let batch_size =
            if outside.is_some() { Briefing::batch_size() } else { benchmark.batch_size() };
        for batch in selection.problems.chunks(batch_size) {
            let attempts = match (&key, &outside) {
                (Some(key), _) => key.answer(batch, &signals::received),
                (_, Some(solver)) => solver.attempt(&benchmark, batch, &signals::received)?,
                _ => benchmark.attempt(batch, &signals::received),
            };
            let Some(attempts) = attempts else {
                let kept = if done == 0 { Vec::new() } else { files.finish_partial(&summary)? };
                ensure!(!kept.is_empty(), "stopped; no file was written");
                let kept = kept.iter().map(|path| path.display()).join(" and ");
                bail!("stopped after {done} of {total} problems; they are in {kept}");
            };
            for attempt in &attempts {
                summary.add(attempt);
                files.add(attempt, &benchmark)?;
            }
            if prints && !self.summary {
                progress.suspend(|| attempts.iter().map(GameText).try_for_each(console::print))?;
            }
            if Stdout::is_closed() && !writes_files {
                return Ok(());
            }
            done += batch.len();
            progress.show(done as f64 / total as f64, || format!("{done}/{total} problems"));
        }
        drop(progress);

        files.finish(&summary)?;
        Ok(prints.then_some(summary).map_or(Ok(()), console::print)?)
    }

    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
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
struct Files {
    rows: Option<Rows>,
    copy: Option<HardCopy<Output>>,
    trace: Option<csv::Writer<Output>>,
}

impl Files {
    fn create(
        flags: &Solve,
        selection: &Selection,
        outside: Option<&Briefing>,
        puzzles: Puzzles,
    ) -> anyhow::Result<Self> {
        if flags.outputs().filter(|path| is_standard(path)).count() > 1 {
            bail!(Usage("--csv, --out and --trace cannot share standard output; name a file"));
        }
        let mut taken: Vec<_> = flags.selection.inputs().cloned().collect();
        taken.extend(outside.iter().flat_map(|solver| solver.program.files()));
        let mut create = |path: &Path| {
            let output = Output::create(path, &taken, puzzles);
            taken.push(path.to_owned());
            output
        };

        let mut files = Self { rows: None, copy: None, trace: None };
        if let Some(Out { path, format }) = &flags.out {
            let fits = format.check(&selection.problems);
            fits.with_context(|| format!("cannot write {}", path.display()))?;
            let provenance = selection.provenance.clone();
            files.copy = Some(HardCopy::begin(*format, provenance, create(path)?)?);
        }
        if let Some(path) = &flags.csv {
            let (epoch, set) = selection.epoch_and_set();
            files.rows =
                Some(Rows { writer: begin_csv(create(path)?, RESULTS.header)?, epoch, set });
        }
        if let Some(path) = &flags.trace {
            files.trace = Some(begin_csv(create(path)?, trace::HEADER)?);
        }
        Ok(files)
    }

    fn add(&mut self, attempt: &Attempt, benchmark: &Benchmark) -> anyhow::Result<()> {
        if let Some(Rows { writer, epoch, set }) = &mut self.rows {
            writer.serialize(ResultRow::new(*epoch, *set, attempt))?;
        }
        if let Some(copy) = &mut self.copy {
            copy.add(attempt)?;
        }
        if let Some(writer) = &mut self.trace {
            trace::write_rows(writer, attempt, &Analysis::new(benchmark, attempt.rules.size))?;
        }
        Ok(())
    }

    fn finish(self, summary: &Summary) -> anyhow::Result<()> {
        self.end(summary)?.into_iter().try_for_each(Output::finish)
    }

    /// Keeps what there is under other names, and returns those.
    fn finish_partial(self, summary: &Summary) -> anyhow::Result<Vec<PathBuf>> {
        self.end(summary)?.into_iter().map(Output::finish_partial).flatten_ok().collect()
    }

    /// Completes all files, so that none is put in its place without the others.
    fn end(self, summary: &Summary) -> io::Result<Vec<Output>> {
        let tables = self.rows.map(|rows| rows.writer).into_iter().chain(self.trace);
        let tables =
            tables.map(|writer| writer.into_inner().map_err(csv::IntoInnerError::into_error));
        tables.chain(self.copy.map(|copy| copy.end(summary))).collect()
    }
}

/// The rows of `--csv`, which have the columns of a run's `results.csv`.
struct Rows {
    writer: csv::Writer<Output>,
    epoch: u32,
    set: Set,
}

fn begin_csv(out: Output, header: &str) -> csv::Result<csv::Writer<Output>> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    writer.write_record(header.split(','))?;
    Ok(writer)
}
