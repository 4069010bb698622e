//! From the paths that a user names to comparisons. It reads records, logs and CSVs, and no state.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::arm::{Arm, Notes, Observation, Point, called, run_warnings};
use super::comparison::Comparison;
use super::selection::{ArmSource, Form, Selected, Selection};
use crate::harness::Error;
use crate::harness::files::{self, Text, Warn};
use crate::harness::puzzle::Puzzle;
use crate::harness::run::folder::{is_run, last_error};
use crate::harness::run::{Profile, Run};
use crate::harness::sheet::has_columns;
use crate::harness::study::Manifest;

/// All that is made of the results that a user names.
pub(crate) struct Analysis {
    /// There is at least one, and more only if some arms are not comparable.
    pub comparisons: Vec<Comparison>,
    pub notes: Notes,
    /// The studies among the paths, by their folders.
    pub studies: Vec<(PathBuf, Manifest)>,
}

impl Analysis {
    /// `compare` calls [`Loader::compare`] with the loader's puzzle, which is one of `puzzles`.
    pub(crate) fn of(
        selection: &Selection,
        is_for_report: bool,
        puzzles: &[&'static Profile],
        warn: Warn,
        compare: impl Fn(Loader) -> Result<Vec<Comparison>, Error>,
    ) -> Result<Self, Error> {
        let Selected { rows, studies } = Selected::of(selection, puzzles)?;
        let (mut notes, mut comparisons) = (Notes::default(), Vec::<Comparison>::new());
        let mut absent = Vec::new();
        for puzzle in rows.iter().map(|row| row.puzzle).unique_by(|puzzle| puzzle.name) {
            let name = puzzle.name;
            if selection.focus.evaluations.is_some() && puzzle.effort.is_none() {
                notes.warn(format!("--evaluations does not apply to {name} results; use --cost."));
            }
            let loader = Loader {
                puzzle,
                sources: rows.iter().filter(|row| row.puzzle.name == name).collect(),
                puzzles,
                is_for_report,
                absent: &mut absent,
                notes: &mut notes,
                warn,
            };
            for mut comparison in compare(loader)? {
                let first = comparisons.first().map_or(name, |first| first.puzzle.name);
                if first != name {
                    comparison.mismatch = Some(format!("another game ({name}, not {first})"));
                }
                comparison.absent.append(&mut absent);
                comparisons.push(comparison);
            }
        }
        let Some(last) = comparisons.last_mut() else {
            return Err(Error::NothingToCompare(notes.warnings));
        };
        last.absent.append(&mut absent);
        Ok(Self { comparisons, notes, studies })
    }

    pub(crate) fn arms(&self) -> impl Iterator<Item = &Arm> {
        self.comparisons.iter().flat_map(|comparison| &comparison.arms)
    }
}

/// Reads the rows of one puzzle.
pub(crate) struct Loader<'a> {
    pub puzzle: &'static Profile,
    sources: Vec<&'a ArmSource>,
    puzzles: &'a [&'static Profile],
    is_for_report: bool,
    /// Takes the arms that have no results.
    absent: &'a mut Vec<Arm>,
    notes: &'a mut Notes,
    warn: Warn<'a>,
}

impl Loader<'_> {
    pub(crate) fn compare<P: Puzzle>(mut self, _: &P) -> Result<Vec<Comparison>, Error> {
        let mut arms = Vec::new();
        for source in self.sources.clone() {
            let (label, is_start) = (source.label.clone(), source.form == Form::Start);
            let mut arm = Arm { label, is_start, ..Arm::default() };
            let results = match source.form {
                Form::Csvs => self.read_csvs::<P>(source, &mut arm)?,
                _ => self.read_runs::<P>(source, &mut arm)?,
            };
            if !results.is_empty() {
                arms.push((arm, results));
            } else if !is_start {
                self.absent.push(arm);
            }
        }
        // A run that has done nothing is its own start.
        if self.sources[0].form == Form::Start && arms.len() == 2 && arms[1].0.round == Some(0) {
            arms.remove(0);
        }
        P::compare(arms, self.notes)
    }

    /// The results of each run that has any, in the order of their seeds.
    fn read_runs<P: Puzzle>(
        &mut self,
        source: &ArmSource,
        arm: &mut Arm,
    ) -> Result<Vec<P::Results>, Error> {
        let (mut runs, mut left_out, mut failed) = (Vec::new(), Vec::new(), 0);
        for path in &source.paths {
            match self.observe::<P>(path, source, runs.is_empty()) {
                Ok(observed) => runs.push(observed),
                Err(error) => {
                    let crash = last_error(path);
                    failed += usize::from(crash.is_some());
                    left_out.push(why_left_out(path, error, crash, source)?);
                }
            }
        }
        if source.form == Form::Runs {
            check_seeds(&runs.iter().map(|(run, _)| run).collect_vec(), source)?;
        }
        runs.sort_by_key(|(run, _)| run.seed);
        let results;
        (arm.runs, results) = runs.into_iter().unzip();
        arm.seeds = arm.runs.iter().map(|run| run.seed).collect();
        if let Some(Observation { point, settings, .. }) = arm.runs.last() {
            arm.round = Some(point.round);
            arm.settings = settings.clone();
        }

        let (name, missing, all) = (called(arm), left_out.len(), source.paths.len());
        self.notes.warnings.extend(left_out.first().map(|cause| match all {
            1 => format!("{name} has no figures: {cause}."),
            _ => format!("{name} lacks {missing} of its {all} runs. The first cause: {cause}."),
        }));
        arm.failure = match failed + arm.runs.iter().filter(|run| run.has_failed).count() {
            0 => (missing == all).then(|| "left out".to_owned()),
            failed if failed == all => Some("failed".to_owned()),
            failed => Some(format!("{failed} of {all} failed")),
        };
        Ok(results)
    }

    fn observe<P: Puzzle>(
        &mut self,
        path: &Path,
        source: &ArmSource,
        is_first: bool,
    ) -> Result<(Observation, P::Results), Error> {
        let run = Run::open(path)?;
        run.check_puzzle(P::PROFILE)?;
        let point = Point {
            offers_training: !self.sources.iter().map(|source| source.argument).all_equal(),
            is_illustrated: self.is_for_report && is_first,
            ..Point::of(&run, source)?
        };
        let results = P::observe(&run, point)?;
        self.notes.warnings.extend(run_warnings(&run, point, &source.label));
        Ok((Observation::of(&run, point, source), results))
    }

    /// The results of each seed in the files of `source`. Of several files, one without a column
    /// of seeds is numbered by its place.
    fn read_csvs<P: Puzzle>(
        &mut self,
        source: &ArmSource,
        arm: &mut Arm,
    ) -> Result<Vec<P::Results>, Error> {
        let mut runs = BTreeMap::new();
        for (place, path) in (0..).zip(&source.paths) {
            let text = Text::read(path, self.warn)?;
            let explain = |error| mistaken(path, &text.content, self.puzzles).unwrap_or(error);
            for (seed, results) in
                P::observe_csv(&text, source.focus, source.file.as_deref()).map_err(explain)?
            {
                let seed = seed.or((source.paths.len() > 1).then_some(place));
                if runs.insert(seed, results).is_some() {
                    let cause = format!("it repeats a seed of {}; name it once", source.label);
                    return Err(Error::unfit(path, cause));
                }
            }
        }
        arm.seeds = runs.keys().flatten().copied().collect();
        Ok(runs.into_values().collect())
    }
}

/// The reason to leave out a run that gave `error`, or that error if the run is needed. Of a study,
/// every run may be missing.
fn why_left_out(
    run: &Path,
    error: Error,
    crash: Option<String>,
    source: &ArmSource,
) -> Result<String, Error> {
    match (crash, error) {
        (Some(crash), _) => Ok(crash.lines().next().unwrap_or_default().to_owned()),
        (_, Error::Gap(gap)) => Ok(gap),
        (_, error) if source.form == Form::Runs => Err(error),
        (_, Error::NoRun(_)) => Ok(format!("{} has not started, or failed at once", run.display())),
        (_, error) => Ok(error.to_string()),
    }
}

/// Fails unless the `runs` that a user has put together differ in their seed alone.
fn check_seeds(runs: &[&Observation], source: &ArmSource) -> Result<(), Error> {
    for (index, run) in runs.iter().enumerate() {
        for other in &runs[..index] {
            if let Some(difference) = run.difference(other, source.puzzle.rounds) {
                let rule = format!("the runs of {} may differ only in their seed", source.label);
                return Err(Error::unfit(&run.folder, format!("{difference}, but {rule}")));
            }
        }
    }
    Ok(())
}

/// What to give instead of the CSV at `path`, if rooklab wrote it but it holds nothing to compare.
fn mistaken(path: &Path, text: &str, puzzles: &[&'static Profile]) -> Option<Error> {
    let parent = files::parent(path);
    let here = |is_here| if is_here { format!(", {}", parent.display()) } else { String::new() };
    if has_columns(text, "cell,seed,run") {
        let here = here(Manifest::is_in(parent));
        let cause = format!("this is a study's summary; name the study's folder instead{here}");
        return Some(Error::unfit(path, cause));
    }
    let puzzle = puzzles.iter().find(|puzzle| {
        let curve = puzzle.curve().header;
        puzzle.other_csvs.iter().chain([&curve]).any(|columns| has_columns(text, columns))
    })?;
    let (name, command) = (puzzle.name, puzzle.command);
    let here = here(is_run(parent));
    let remedy = format!("name the folder of a run of `{command}` instead{here}");
    Some(Error::unfit(path, format!("this {name} CSV is not enough to compare by; {remedy}")))
}
