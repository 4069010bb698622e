//! Reading the runs and CSVs behind the rows, each of them once.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;

use super::arm::{Arm, Run};
use super::loaded::LoadedRun;
use super::selection::Focus;
use super::sheet::has_columns;
use super::source::{Form, Source};
use crate::harness::files::{self, Text, Warn};
use crate::harness::run::{Job, Saved};
use crate::harness::study::Manifest;
use crate::harness::{Error, Puzzles};

/// What a puzzle is given to compare.
pub(crate) struct Loader<'a> {
    pub(super) sources: Vec<&'a Source>,
    /// The checkpoints that had to be loaded to tell their puzzle.
    pub(super) checkpoints: &'a mut HashMap<PathBuf, Saved>,
    pub(super) puzzles: Puzzles,
    pub(super) is_for_report: bool,
    /// What a reader must know of the results, each in whole sentences.
    pub notes: &'a mut Vec<String>,
    pub(super) warn: Warn<'a>,
}

/// Reads a CSV into one `T` for each run in it, with its seed if that is given.
pub(crate) type CsvReader<T> = fn(&Text, Focus) -> Result<Vec<(Option<u64>, T)>, Error>;

impl<'a> Loader<'a> {
    /// Each arm, with what `read` takes from each of its runs. Only one run is in memory at a time.
    pub(crate) fn arms<J: Job, T>(
        &mut self,
        read: impl FnMut(&LoadedRun<J>) -> Result<T, Error>,
    ) -> Result<Vec<(Arm, Vec<T>)>, Error> {
        self.arms_and_csvs(read, |text, _| {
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
            arms.extend((!results.is_empty()).then_some((arm, results)));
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
            let saved = self.checkpoints.remove(path);
            let saved = saved.map_or_else(|| Saved::open(path, self.puzzles), Ok);
            let (job, saved) = match saved.and_then(|saved| Ok((saved.job::<J>()?, saved))) {
                Ok(loaded) => loaded,
                Err(error) if users.iter().all(|&user| builders[user].lose(&error)) => continue,
                Err(error) => return Err(error),
            };
            for user in users {
                let builder = &mut builders[user];
                let loaded = LoadedRun::new(
                    &saved,
                    &job,
                    builder.source,
                    self.is_for_report && builder.is_empty(),
                );
                match loaded.and_then(|loaded| Ok((read(&loaded)?, loaded))) {
                    Ok((results, loaded)) => {
                        self.notes.extend(loaded.notes(&builder.source.label));
                        builder.add(&loaded, results)?;
                    }
                    Err(error) if builder.lose(&error) => {}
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
            for (seed, results) in read(&text, source.focus).map_err(explain)? {
                let seed = seed.or((source.paths.len() > 1).then_some(place));
                if runs.insert(seed, results).is_some() {
                    return Err(Error::unfit(
                        path,
                        format!("it repeats a seed of {}", source.label),
                    ));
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
    left_out: Vec<String>,
}

impl<'a, T> ArmBuilder<'a, T> {
    fn new(source: &'a Source) -> Self {
        let arm = Arm::new(source.label.clone(), source.puzzle.profile());
        Self { source, arm, runs: Vec::new(), inputs: Vec::new(), left_out: Vec::new() }
    }

    const fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    fn add<J: Job>(&mut self, loaded: &LoadedRun<J>, results: T) -> Result<(), Error> {
        let description = loaded.job.describe();
        let (run, settings) = (loaded.run(), description.settings.clone());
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
            } else if run.total != first.total && self.source.focus.effort.is_none() {
                format!("another number of {}", self.arm.puzzle.rounds)
            } else {
                let (twin, _) = self.runs.iter().find(|(own, _)| own.seed == run.seed)?;
                return Some(format!("it repeats the seed of {}", twin.folder.display()));
            };
        Some(format!("it has {other} than {}", first.folder.display()))
    }

    /// Leaves a run out, if `error` allows that. Of a study, every run may be missing.
    fn lose(&mut self, error: &Error) -> bool {
        let is_allowed = self.source.form != Form::Runs || matches!(error, Error::Gap(_));
        self.left_out.extend(is_allowed.then(|| error.to_string()));
        is_allowed
    }

    fn finish(mut self, notes: &mut Vec<String>) -> (Arm, Vec<T>) {
        notes.extend(self.left_out.first().map(|cause| match self.source.paths.len() {
            1 => format!("“{}” is left out: {cause}.", self.arm.label),
            all => {
                let (label, missing) = (&self.arm.label, self.left_out.len());
                format!("{label} lacks {missing} of its {all} runs. The first cause: {cause}.")
            }
        }));
        let (runs, results): (Vec<_>, _) =
            self.runs.into_iter().sorted_by_key(|(run, _)| run.seed).unzip();
        self.arm.seeds = runs.iter().map(|run| run.seed).collect();
        (Arm { runs, ..self.arm }, results)
    }
}

/// What to give instead of the CSV at `path`, if rooklab wrote it but it holds nothing to compare.
fn mistaken(path: &Path, text: &str, puzzles: Puzzles) -> Option<Error> {
    let parent = files::parent(path);
    let here = |is_here| if is_here { format!(", {}", parent.display()) } else { String::new() };
    if has_columns(text, "cell,seed,run") {
        let remedy = format!("name the study's folder instead{}", here(Manifest::is_in(parent)));
        return Some(Error::unfit(
            path,
            format!("this is a study's summary of its runs; {remedy}"),
        ));
    }
    let puzzle = puzzles.iter().find(|puzzle| {
        let curve = puzzle.profile().curve().header;
        puzzle.profile().other_csvs.iter().chain([&curve]).any(|columns| has_columns(text, columns))
    })?;
    let (name, command) = (puzzle.profile().name, puzzle.profile().command);
    let here = here(Saved::is_file(&parent.join("experience.bin")));
    let remedy = format!("name the folder of a run of `{command}` instead{here}");
    Some(Error::unfit(path, format!("this {name} CSV is not enough to compare by; {remedy}")))
}
