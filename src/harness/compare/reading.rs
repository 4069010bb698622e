//! Reading the runs behind the sources, each of them once.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use itertools::Itertools;

use super::draft::Draft;
use super::source::{Form, Source};
use super::{Arm, Focus, Opened, mistaken};
use crate::harness::files::{Text, Warn};
use crate::harness::run::{Job, Saved};
use crate::harness::{Error, Puzzles};

/// What a puzzle is given to compare.
pub(crate) struct Reading<'a> {
    pub(super) sources: Vec<&'a Source>,
    /// The checkpoints that had to be opened to tell their puzzle.
    pub(super) checkpoints: &'a mut HashMap<PathBuf, Saved>,
    pub(super) puzzles: Puzzles,
    pub(super) is_for_report: bool,
    /// What a reader must know of the results, each in whole sentences.
    pub notes: &'a mut Vec<String>,
    pub(super) warn: Warn<'a>,
}

/// Reads a CSV into one `T` for each run in it, with its seed if that is given.
pub(crate) type CsvReader<T> = fn(&Text, Focus) -> Result<Vec<(Option<u64>, T)>, Error>;

impl<'a> Reading<'a> {
    /// Each arm, with what `read` takes from each of its runs. Only one run is in memory at a time.
    pub(crate) fn arms<J: Job, T>(
        &mut self,
        read: impl FnMut(&Opened<J>) -> Result<T, Error>,
    ) -> Result<Vec<(Arm, Vec<T>)>, Error> {
        self.arms_and_csvs(read, |text, _| {
            Err(Error::unfit(text.name.as_ref(), "name the folder of a run or a study instead"))
        })
    }

    /// As [`Self::arms`], for a puzzle whose results may be in CSV files too.
    pub(crate) fn arms_and_csvs<J: Job, T>(
        &mut self,
        read: impl FnMut(&Opened<J>) -> Result<T, Error>,
        read_csv: CsvReader<T>,
    ) -> Result<Vec<(Arm, Vec<T>)>, Error> {
        let mut arms = Vec::new();
        for draft in self.drafts(read)? {
            let source = draft.source;
            let (mut arm, mut results) = draft.finish(self.notes);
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
    fn drafts<J: Job, T>(
        &mut self,
        mut read: impl FnMut(&Opened<J>) -> Result<T, Error>,
    ) -> Result<Vec<Draft<'a, T>>, Error> {
        let mut drafts = self.sources.iter().map(|source| Draft::new(source)).collect_vec();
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
                Err(error) if users.iter().all(|&user| drafts[user].lose(&error)) => continue,
                Err(error) => return Err(error),
            };
            for user in users {
                let draft = &mut drafts[user];
                let opened =
                    Opened::new(&saved, &job, draft.source, self.is_for_report && draft.is_empty());
                match opened.and_then(|opened| Ok((read(&opened)?, opened))) {
                    Ok((results, opened)) => {
                        self.notes.extend(opened.notes(&draft.source.label));
                        draft.add(&opened, results)?;
                    }
                    Err(error) if draft.lose(&error) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(drafts)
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
            let explain =
                |error| mistaken::explain(path, &text.content, self.puzzles).unwrap_or(error);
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
