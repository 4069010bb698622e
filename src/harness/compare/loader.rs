//! Reading the runs and CSVs behind the rows.

use std::collections::BTreeMap;
use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;

use super::arm::{Arm, Run};
use super::loaded::LoadedRun;
use super::selection::Focus;
use super::sheet::has_columns;
use super::source::{Form, Source};
use super::text::wording::called;
use crate::harness::Error;
use crate::harness::files::{self, Text, Warn};
use crate::harness::run::{Job, Registry, Saved, last_error};
use crate::harness::study::Manifest;

/// What a puzzle is given to compare.
pub(crate) struct Loader<'a> {
    pub(super) sources: Vec<&'a Source>,
    pub(super) puzzles: &'static dyn Registry,
    pub(super) is_for_report: bool,
    /// Takes the arms that have no results.
    pub(super) absent: &'a mut Vec<Arm>,
    pub(super) warn: Warn<'a>,
    pub notes: &'a mut Notes,
}

/// What a reader should know of the results, each in whole sentences.
#[derive(Default)]
pub(crate) struct Notes {
    /// Those that could change the conclusion.
    pub warnings: Vec<String>,
    pub details: Vec<String>,
}

impl Notes {
    pub(crate) fn warn(&mut self, sentence: impl Into<String>) {
        self.warnings.push(sentence.into());
    }
}

/// Reads a CSV, or its rows for one marked file, into a `T` for each run, with its seed if given.
type CsvReader<T> = fn(&Text, Focus, Option<&str>) -> Result<Vec<(Option<u64>, T)>, Error>;

impl<'a> Loader<'a> {
    /// Whether the user has put rows together, which then need not have the same sets of problems.
    pub(crate) fn has_several_arguments(&self) -> bool {
        !self.sources.iter().map(|source| source.argument).all_equal()
    }

    /// Each arm, with what `read` takes from each of its runs. Only one run is in memory at a time.
    pub(crate) fn arms<J: Job, T>(
        &mut self,
        read: impl FnMut(&LoadedRun<J>) -> Result<T, Error>,
    ) -> Result<Vec<(Arm, Vec<T>)>, Error> {
        self.arms_and_csvs(read, |text, _, _| {
            Err(Error::unfit(text.name.as_ref(), "name the folder of a run or a study instead"))
        })
    }

    /// As [`Self::arms`], for a puzzle whose results may be in CSV files too.
    pub(crate) fn arms_and_csvs<J: Job, T>(
        &mut self,
        read: impl FnMut(&LoadedRun<J>) -> Result<T, Error>,
        read_csv: CsvReader<T>,
    ) -> Result<Vec<(Arm, Vec<T>)>, Error> {
        let mut arms = Vec::new();
        for builder in self.builders(read)? {
            let source = builder.source;
            let (mut arm, mut results) = builder.finish(self.notes);
            if source.form == Form::Csvs {
                (arm.seeds, results) = self.csvs(source, read_csv)?;
            }
            if !results.is_empty() {
                arms.push((arm, results));
            } else if !arm.is_start {
                self.absent.push(arm);
            }
        }
        // A run that has done nothing is its own start.
        if self.sources[0].form == Form::Start && arms.len() == 2 && arms[1].0.round == Some(0) {
            arms.remove(0);
        }
        Ok(arms)
    }

    /// One for each source. Several may share a run: a study's cells, or a run and its start.
    fn builders<J: Job, T>(
        &mut self,
        mut read: impl FnMut(&LoadedRun<J>) -> Result<T, Error>,
    ) -> Result<Vec<ArmBuilder<'a, T>>, Error> {
        let mut builders = self.sources.iter().map(|source| ArmBuilder::new(source)).collect_vec();
        let mut users = IndexMap::<&Path, Vec<usize>>::new();
        for (index, &source) in self.sources.iter().enumerate() {
            for run in source.paths.iter().filter(|_| source.form != Form::Csvs) {
                users.entry(run).or_default().push(index);
            }
        }
        for (path, users) in users {
            let saved = Saved::open(path, self.puzzles);
            let (job, saved) = match saved.and_then(|saved| Ok((saved.job::<J>()?, saved))) {
                Ok(loaded) => loaded,
                Err(error) if users.iter().all(|&user| builders[user].lose(path, &error)) => {
                    continue;
                }
                Err(error) => return Err(error),
            };
            for user in users {
                let builder = &mut builders[user];
                let is_illustrated = self.is_for_report && builder.runs.is_empty();
                let loaded = LoadedRun::new(&saved, &job, builder.source, is_illustrated);
                match loaded.and_then(|loaded| Ok((read(&loaded)?, loaded))) {
                    Ok((results, loaded)) => {
                        self.notes.warnings.extend(loaded.notes(&builder.source.label));
                        builder.add(&loaded, results)?;
                    }
                    Err(error) if builder.lose(path, &error) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(builders)
    }

    /// The seeds in the files of `source`, and their results. Of several files, one without a
    /// column of seeds is numbered by its place.
    fn csvs<T>(
        &mut self,
        source: &Source,
        read: CsvReader<T>,
    ) -> Result<(Vec<u64>, Vec<T>), Error> {
        let mut runs = BTreeMap::new();
        for (place, path) in (0..).zip(&source.paths) {
            let text = Text::read(path, self.warn)?;
            let explain = |error| mistaken(path, &text.content, self.puzzles).unwrap_or(error);
            let seeds = read(&text, source.focus, source.file.as_deref()).map_err(explain)?;
            for (seed, results) in seeds {
                let seed = seed.or((source.paths.len() > 1).then_some(place));
                if runs.insert(seed, results).is_some() {
                    let cause = format!("it repeats a seed of {}; name it once", source.label);
                    return Err(Error::unfit(path, cause));
                }
            }
        }
        Ok((runs.keys().flatten().copied().collect(), runs.into_values().collect()))
    }
}

/// An arm while its runs are read.
struct ArmBuilder<'a, T> {
    source: &'a Source,
    arm: Arm,
    runs: Vec<(Run, T)>,
    /// The inputs of its first run, if a user has put its runs together.
    inputs: Vec<(&'static str, String)>,
    /// Why each of its missing runs is missing.
    left_out: Vec<String>,
    /// Its runs whose solver has broken down.
    failed: usize,
}

impl<'a, T> ArmBuilder<'a, T> {
    fn new(source: &'a Source) -> Self {
        let (label, is_start) = (source.label.clone(), source.form == Form::Start);
        let arm = Arm { label, is_start, ..Arm::default() };
        let (runs, inputs, left_out) = Default::default();
        Self { source, arm, runs, inputs, left_out, failed: 0 }
    }

    fn add<J: Job>(&mut self, loaded: &LoadedRun<J>, results: T) -> Result<(), Error> {
        let description = loaded.job.describe();
        let (run, settings) = (loaded.run(), description.settings.clone());
        self.arm.is_limited = loaded.limit.is_some();
        self.failed += usize::from(loaded.has_failed);
        if self.source.form == Form::Runs && self.source.paths.len() > 1 {
            let inputs = description.identity();
            if let Some(difference) = self.difference(&run, &settings, &inputs) {
                let rule = format!("the runs of {} may differ only in their seed", self.arm.label);
                return Err(Error::unfit(loaded.folder, format!("{difference}, but {rule}")));
            }
            self.inputs = inputs;
        }
        (self.arm.round, self.arm.settings) = (Some(loaded.round), settings);
        self.runs.push((run, results));
        Ok(())
    }

    /// How a run fails to be another seed of those so far.
    fn difference(
        &self,
        run: &Run,
        settings: &toml::Table,
        inputs: &[(&str, String)],
    ) -> Option<String> {
        let (first, _) = self.runs.first()?;
        let mut keys = settings.keys().chain(self.arm.settings.keys());
        let other =
            if let Some(key) = keys.find(|&key| settings.get(key) != self.arm.settings.get(key)) {
                format!("another --{key}")
            } else if inputs != self.inputs {
                "other inputs".to_owned()
            } else if run.total != first.total && !self.arm.is_limited {
                format!("another number of {}", self.source.puzzle.rounds)
            } else {
                let (twin, _) = self.runs.iter().find(|(own, _)| own.seed == run.seed)?;
                return Some(format!("it repeats the seed of {}", twin.folder.display()));
            };
        Some(format!("it has {other} than {}", first.folder.display()))
    }

    /// Leaves a run out, if `error` allows that. Of a study, every run may be missing.
    fn lose(&mut self, run: &Path, error: &Error) -> bool {
        let crash = last_error(run);
        self.failed += usize::from(crash.is_some());
        self.left_out.push(match (crash.as_ref().and_then(|text| text.lines().next()), error) {
            (Some(crash), _) => crash.to_owned(),
            (_, Error::NoRun(_)) => format!("{} has not started, or failed at once", run.display()),
            _ => error.to_string(),
        });
        crash.is_some() || self.source.form != Form::Runs || matches!(error, Error::Gap(_))
    }

    fn finish(mut self, notes: &mut Notes) -> (Arm, Vec<T>) {
        let (name, missing, all) =
            (called(&self.arm), self.left_out.len(), self.source.paths.len());
        notes.warnings.extend(self.left_out.first().map(|cause| match all {
            1 => format!("{name} has no figures: {cause}."),
            _ => format!("{name} lacks {missing} of its {all} runs. The first cause: {cause}."),
        }));
        self.arm.failure = match self.failed {
            0 => (missing == all).then(|| "left out".to_owned()),
            failed if failed == all => Some("failed".to_owned()),
            failed => Some(format!("{failed} of {all} failed")),
        };
        let (runs, results): (Vec<_>, _) =
            self.runs.into_iter().sorted_by_key(|(run, _)| run.seed).unzip();
        self.arm.seeds = runs.iter().map(|run| run.seed).collect();
        (Arm { runs, ..self.arm }, results)
    }
}

/// What to give instead of the CSV at `path`, if rooklab wrote it but it holds nothing to compare.
fn mistaken(path: &Path, text: &str, puzzles: &'static dyn Registry) -> Option<Error> {
    let parent = files::parent(path);
    let here = |is_here| if is_here { format!(", {}", parent.display()) } else { String::new() };
    if has_columns(text, "cell,seed,run") {
        let here = here(Manifest::is_in(parent));
        let cause = format!("this is a study's summary; name the study's folder instead{here}");
        return Some(Error::unfit(path, cause));
    }
    let puzzle = puzzles.profiles().into_iter().find(|puzzle| {
        let curve = puzzle.curve().header;
        puzzle.other_csvs.iter().chain([&curve]).any(|columns| has_columns(text, columns))
    })?;
    let (name, command) = (puzzle.name, puzzle.command);
    let here = here(Saved::is_file(&parent.join("experience.bin")));
    let remedy = format!("name the folder of a run of `{command}` instead{here}");
    Some(Error::unfit(path, format!("this {name} CSV is not enough to compare by; {remedy}")))
}
