//! `rooklab solve`, and the files that it writes.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use itertools::Itertools;

use super::selection::{Selection, SelectionFlags};
use crate::endgame::agents::Registry;
use crate::endgame::formats::problems::Problem;
use crate::endgame::rules::{Rules, Tablebase};
use crate::endgame::runs::{Analysis, AnswerKey, Attempt, RESULTS, ResultRow, tablebase_status};
use crate::endgame::views::analysis::{TRACE_HEADER, write_trace};
use crate::endgame::views::hard_copy::{Format, HardCopy};
use crate::endgame::views::summary::Summary;
use crate::endgame::views::text::GameText;
use crate::harness::Error;
use crate::harness::console::{self, Bar, Stdout, signals};
use crate::harness::files::is_standard;
use crate::harness::flags::threads_flag;
use crate::harness::output::{Output, headed_like};
use crate::harness::solver::Program;

/// Search for mates, and print the games
#[derive(Args)]
#[command(arg = threads_flag(), after_help = "\
Examples:
  rooklab solve --problem TR01
  rooklab solve problems.txt --experience runs/endgame --summary --csv results.csv
  rooklab solve --summary --out games.html
  rooklab solve homework.txt --optimal --out key.svg
  rooklab solve --solver 'python3 experiments/greedy.py' --summary
  rooklab solve --fen 'k7/7R/4K3/8/8/8/8/8 w' --defender perfect")]
pub(crate) struct Solve {
    /// Look up the shortest mates instead of searching, as for an answer key
    #[arg(long, conflicts_with_all = ["strategy", "heuristic", "learner", "param", "SearchSettings"])]
    #[arg(conflicts_with_all = ["experience", "trace", "solver"])]
    optimal: bool,
    /// Work out shortest mates above 16×16 too, which takes up to 1 GB
    #[arg(long)]
    tablebase: bool,
    /// Print only the summary table
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    files: FileFlags,
    #[command(flatten)]
    selection: SelectionFlags,
}

impl Solve {
    pub(crate) fn run(self, registry: &Registry) -> anyhow::Result<()> {
        let mut selection = self.selection.resolve(registry)?;
        selection.player.task.is_traced = self.files.trace.is_some();
        selection.player.task.settings.tablebase = self.tablebase;
        let (player, problems) = (&selection.player, selection.problems());
        signals::catch()?;
        let mut inputs = self.selection.inputs().cloned().collect_vec();
        inputs.extend(player.task.solver.iter().flat_map(Program::files));
        let mut files = Files::create(&self.files, &selection, inputs)?;
        if self.tablebase || self.optimal {
            work_out_tablebases(problems, player.rules())?;
        }
        let key = self.optimal.then(|| AnswerKey::new(problems, player.rules())).transpose()?;
        let prints = !self.files.outputs().any(|path| is_standard(path));
        let writes_files = self.files.outputs().any(|path| !is_standard(path));

        let mut summary = Summary::default();
        let mut progress = Bar::new();
        let (mut done, total) = (0, problems.len());
        while done < total {
            let (attempts, failure) = match &key {
                Some(key) => (key.answer(&problems[done..]), None),
                None => player.attempt(&problems[done..], &signals::received),
            };
            for attempt in &attempts {
                summary.add(attempt);
                files.add(attempt, &selection)?;
            }
            if prints && !self.summary {
                progress.suspend(|| attempts.iter().map(GameText).try_for_each(console::print))?;
            }
            if Stdout::is_closed() && !writes_files {
                return Ok(());
            }
            done += attempts.len();
            if done < total && (failure.is_some() || signals::received()) {
                let cause = failure.map_or_else(String::new, |error| format!("{error}\n"));
                let kept = if done == 0 { Vec::new() } else { files.finish_partial(&summary)? };
                ensure!(!kept.is_empty(), "{cause}stopped; no file was written");
                let kept = kept.iter().map(|path| path.display()).join(" and ");
                bail!("{cause}stopped after {done} of {total} problems; they are in {kept}");
            }
            progress.show(done as f64 / total as f64, || format!("{done}/{total} problems"));
        }
        drop(progress);

        files.finish(&summary)?;
        if prints {
            console::print(summary)?;
        }
        Ok(())
    }
}

fn work_out_tablebases(problems: &[Problem], rules: Rules) -> anyhow::Result<()> {
    // The largest comes first, so that too little memory shows at once.
    for size in problems.iter().map(|problem| problem.position.size()).unique().sorted().rev() {
        let (rules, mut progress) = (Rules { size, ..rules }, Bar::new());
        while let Some(share) = Tablebase::advance(rules)?.continue_value() {
            ensure!(!signals::received(), "stopped; no file was written");
            progress.show(share, || tablebase_status(rules, share));
        }
    }
    Ok(())
}

#[derive(Args)]
struct FileFlags {
    /// Write a row for each problem; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the games as .txt, .pgn, .svg (diagrams) or .html (replays); - is standard output
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Out::new))]
    out: Option<Out>,
    /// Write a CSV row for each position generated, with its estimates; - is standard output
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

impl FileFlags {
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
    rows: Option<csv::Writer<Output>>,
    copy: Option<HardCopy<Output>>,
    trace: Option<csv::Writer<Output>>,
}

impl Files {
    /// None of them may be among the files that are `taken`.
    fn create(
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
            let out = create(path, &headed_like(TRACE_HEADER.as_bytes()))?;
            files.trace = Some(begin_csv(out, TRACE_HEADER)?);
        }
        Ok(files)
    }

    fn add(&mut self, attempt: &Attempt, selection: &Selection) -> anyhow::Result<()> {
        let Selection { player, epoch, .. } = selection;
        if let Some(writer) = &mut self.rows {
            let set = selection.set_of(&attempt.problem);
            writer.serialize(ResultRow::new(*epoch, set, attempt))?;
        }
        if let Some(copy) = &mut self.copy {
            copy.add(attempt)?;
        }
        if let Some(writer) = &mut self.trace {
            write_trace(writer, attempt, &Analysis::new(player, attempt.rules.size)?)?;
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
