//! What a user asks to have compared, and the rows that those paths and names stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::harness::Error;
use crate::harness::files::Text;
use crate::harness::numbers::some_of;
use crate::harness::run::folder::{is_run, last_error};
use crate::harness::run::{Profile, Run, Total};
use crate::harness::sheet::{self, Layout, unguard};
use crate::harness::study::Manifest;
use crate::input::{quoted, suggestion};

#[derive(Default)]
pub(crate) struct Selection {
    pub arguments: Vec<Argument>,
    pub focus: Focus,
    /// The row that the others are set against, if not the first.
    pub baseline: Option<String>,
    /// The rows that count, if not all.
    pub only: Vec<String>,
}

/// A path, or `NAME=A,B,C` for one row with a seed at each path.
#[derive(Clone)]
pub(crate) struct Argument {
    pub name: String,
    /// There is at least one.
    pub paths: Vec<PathBuf>,
}

/// Which results count. By default they are those of the last round, on the test set if any.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Focus {
    pub round: Option<u32>,
    pub set: Option<Set>,
    /// The most that a run may have cost, with what it inherited.
    pub cost: Option<u64>,
    /// As `cost`, but only for a puzzle whose runs can be given a total of evaluations.
    pub evaluations: Option<u64>,
}

/// Problems that are learnt from, or only measured on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Set {
    Train,
    Test,
}

impl Selection {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.arguments.iter().flat_map(|argument| &argument.paths)
    }
}

impl Argument {
    /// Names and paths may hold `=` and `,` too, so the reading whose paths exist is taken.
    pub(crate) fn parse(typed: &Path) -> Self {
        let text = typed.to_str().filter(|_| !typed.exists()).unwrap_or_default();
        let readings = text.match_indices('=').filter(|&(at, _)| at > 0).filter_map(|(at, _)| {
            let (name, list) = (text[..at].to_owned(), &text[at + 1..]);
            let paths: Vec<_> = if Path::new(list).exists() {
                vec![list.into()]
            } else {
                list.split(',').filter(|path| !path.is_empty()).map(PathBuf::from).collect()
            };
            (!paths.is_empty()).then_some(Self { name, paths })
        });
        let missing = |reading: &Self| !reading.paths[0].exists();
        readings.min_by_key(missing).unwrap_or_else(|| Self::of(typed))
    }

    pub(crate) fn of(path: &Path) -> Self {
        // This drops the slash that a shell puts after a folder's name.
        let name = path.components().as_path().display().to_string();
        Self { name, paths: vec![path.to_owned()] }
    }
}

const MOST_LISTED: usize = 12;

/// An arm that is yet to be read.
#[derive(Clone)]
pub(super) struct ArmSource {
    pub label: String,
    /// The index of the argument that names it.
    pub argument: usize,
    pub puzzle: &'static Profile,
    /// One for each seed.
    pub paths: Vec<PathBuf>,
    pub form: Form,
    pub focus: Focus,
    /// Which of the marked files in a CSV of `check` it is.
    pub file: Option<String>,
}

impl ArmSource {
    const fn is_cell(&self) -> bool {
        matches!(self.form, Form::Cell(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Csvs,
    Runs,
    /// The runs of a study's cell, and what counts of them.
    Cell(Total),
    /// Round 0 of the only other source.
    Start,
}

/// What a [`Selection`] stands for.
#[derive(Default)]
pub(super) struct Selected {
    pub rows: Vec<ArmSource>,
    /// By their folders.
    pub studies: Vec<(PathBuf, Manifest)>,
}

impl Selected {
    /// A run or cell that stands alone gets its round 0 to be compared with.
    pub(super) fn of(selection: &Selection, puzzles: &[&'static Profile]) -> Result<Self, Error> {
        let (mut all, focus) = (Self::default(), selection.focus);
        for (argument, Argument { name, paths }) in selection.arguments.iter().enumerate() {
            let is_alone = selection.arguments.len() == 1;
            let prefix = if is_alone { String::new() } else { format!("{name}: ") };
            if let [folder] = &paths[..]
                && Manifest::is_in(folder)
            {
                let study = Manifest::read(folder)?;
                let puzzle = study.puzzle(folder, puzzles)?;
                all.rows.extend(study.cells.iter().map(|cell| ArmSource {
                    label: format!("{prefix}{}", cell.label),
                    argument,
                    puzzle,
                    paths: cell.runs.iter().map(|run| folder.join(run)).collect(),
                    form: Form::Cell(cell.total),
                    file: None,
                    focus,
                }));
                all.studies.push((folder.clone(), study));
                continue;
            }
            let (puzzle, form) = identify(paths, puzzles)?;
            let (label, paths) = (name.clone(), paths.clone());
            let files = if form == Form::Csvs { marked_files(&paths[0]) } else { Vec::new() };
            let whole = ArmSource { label, argument, puzzle, paths, form, focus, file: None };
            all.rows.extend(files.is_empty().then(|| whole.clone()));
            for file in files {
                let label = format!("{prefix}{file}");
                all.rows.push(ArmSource { label, file: Some(file), ..whole.clone() });
            }
        }
        all.rows = choose(all.rows, selection)?;
        if let [alone] = &all.rows[..]
            && alone.form != Form::Csvs
        {
            let label =
                if alone.label == "the start" { "its start" } else { "the start" }.to_owned();
            let focus = Focus { round: Some(0), ..focus };
            all.rows.insert(0, ArmSource { label, focus, form: Form::Start, ..alone.clone() });
        }
        Ok(all)
    }
}

/// The puzzle of the seeds of one row, and whether they are runs or CSVs.
fn identify(
    paths: &[PathBuf],
    puzzles: &[&'static Profile],
) -> Result<(&'static Profile, Form), Error> {
    let is_csv = |path: &Path| !path.is_dir() && !Run::is_file(path);
    let mut puzzle = None;
    for path in paths {
        if Manifest::is_in(path) {
            return Err(Error::unfit(path, "a study is no seed of a row; name it on its own"));
        } else if path.extension().is_some_and(|extension| extension == "toml") && !path.is_dir() {
            return Err(Error::unfit(
                path,
                "this holds no results; name the folder of its run or study",
            ));
        } else if is_csv(path) != is_csv(&paths[0]) {
            return Err(Error::unfit(
                path,
                "the seeds of one row are all runs, or all CSVs; split the row",
            ));
        }
        // A run whose solver failed before anything was saved does not say.
        let has_record = !is_csv(path) && (is_run(path) || last_error(path).is_none());
        if puzzle.is_none() && has_record {
            puzzle = Some(Run::open(path)?.puzzle(puzzles)?);
        }
    }
    Ok((puzzle.unwrap_or(puzzles[0]), if is_csv(&paths[0]) { Form::Csvs } else { Form::Runs }))
}

/// The files that are marked in `path`, if it is a CSV of `check`. Its faults are found later.
fn marked_files(path: &Path) -> Vec<String> {
    /// A larger file is not read twice. This holds a class of 1,000 with 100 problems each.
    const LARGEST: u64 = 16 << 20;
    const MARKS: Layout = Layout { required: &["file", "verdict"], optional: &[], remedy: "" };
    let mut files = Vec::new();
    if path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST)
        && let Ok(text) = Text::read(path, &mut drop)
    {
        let _ = sheet::read(text.content.as_bytes(), &MARKS, |row| {
            files.push(unguard(row.text("file")).to_owned());
            Ok(())
        });
    }
    files.into_iter().unique().collect()
}

/// The rows that `selection` asks for, with its baseline first, under short and distinct labels.
fn choose(mut sources: Vec<ArmSource>, selection: &Selection) -> Result<Vec<ArmSource>, Error> {
    let mut taken = HashSet::new();
    for (number, source) in (1..).zip(&mut sources) {
        while !taken.insert(source.label.clone()) {
            source.label = format!("{} ({number})", source.label);
        }
    }
    let only: Vec<_> =
        selection.only.iter().map(|name| find(&sources, "--only", name)).try_collect()?;
    let is_kept = |index: &usize| only.is_empty() || only.iter().any(|found| found.contains(index));
    let kept = (0..sources.len()).filter(is_kept).collect_vec();
    let baseline = match &selection.baseline {
        Some(name) => Some(find_baseline(&sources, name, &kept)?),
        // A row that is left alone keeps the first to be set against.
        None => (kept.len() == 1).then_some(0),
    };
    let order = baseline.into_iter().chain(kept);
    let mut chosen = order.unique().map(|index| sources[index].clone()).collect_vec();
    shorten(&mut chosen);
    Ok(chosen)
}

/// The one row that `name` fits, among the `kept` ones or else among all.
fn find_baseline(sources: &[ArmSource], name: &str, kept: &[usize]) -> Result<usize, Error> {
    let found = find(sources, "--baseline", name)?;
    let found_and_kept = found.iter().copied().filter(|index| kept.contains(index)).collect_vec();
    if let ([index], _) | (_, [index]) = (&found_and_kept[..], &found[..]) {
        return Ok(*index);
    }
    let rows = listing(found.iter().map(|&index| &sources[index]));
    Err(Error::usage(format!("--baseline {} fits several rows, {rows}; name one", quoted(name))))
}

/// The row called `name`, or else the cells that have all the settings in it.
fn find(sources: &[ArmSource], flag: &str, name: &str) -> Result<Vec<usize>, Error> {
    let is_called =
        |source: &ArmSource| [name, name.trim_end_matches(['/', '\\'])].contains(&&*source.label);
    if let Some(index) = sources.iter().position(is_called) {
        return Ok(vec![index]);
    }
    let has_all = |source: &ArmSource| {
        let own = parts(&source.label);
        source.is_cell() && parts(name).iter().all(|part| own.contains(part))
    };
    let found = sources.iter().positions(has_all).collect_vec();
    if !found.is_empty() {
        return Ok(found);
    }
    let remedy = match suggestion(name, sources.iter().map(|source| source.label.as_str())) {
        Some(near) => format!("did you mean '{near}'?"),
        None => format!("the rows are {}", listing(sources.iter())),
    };
    Err(Error::usage(format!("{flag}: there is no row {}; {remedy}", quoted(name))))
}

/// Drops from the labels of cells the settings that all of them have.
fn shorten(sources: &mut [ArmSource]) {
    let cells = sources.iter().filter(|source| source.is_cell());
    let counts = cells.clone().flat_map(|cell| parts(&cell.label)).counts();
    let cells = cells.count();
    let short = |source: &ArmSource| {
        let differs = |part: &String| !part.contains('=') || counts.get(part) != Some(&cells);
        let short = parts(&source.label).into_iter().filter(differs).join(" ");
        if source.is_cell() && cells > 1 && !short.is_empty() {
            short
        } else {
            source.label.clone()
        }
    };
    let labels = sources.iter().map(short).collect_vec();
    if labels.iter().all_unique() {
        sources.iter_mut().zip(labels).for_each(|(source, label)| source.label = label);
    }
}

/// The name of a case, and each `key=value`. Both names and values may hold spaces.
fn parts(label: &str) -> Vec<String> {
    let join = |part: String, word: String| {
        if word.contains('=') { Err((part, word)) } else { Ok(format!("{part} {word}")) }
    };
    label.split(' ').map(str::to_owned).coalesce(join).collect()
}

fn listing<'a>(sources: impl Iterator<Item = &'a ArmSource>) -> String {
    some_of(sources.map(|source| format!("'{}'", source.label)), MOST_LISTED)
}
