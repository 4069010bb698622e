//! Reading the runs behind the sources, each of them once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::source::{Place, Source};
use super::{Arm, Focus, Opened, Run};
use crate::harness::files::Warn;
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

/// Reads a CSV into one `T` for each of its runs, and fills in what it knows of the arm.
pub(crate) type CsvReader<'a, T> =
    &'a mut dyn FnMut(&mut Arm, &Path, Focus, Warn) -> Result<Vec<T>, Error>;

/// An arm in the making.
struct Draft<T> {
    arm: Arm,
    runs: Vec<(Run, T)>,
    left_out: Vec<String>,
}

impl Reading<'_> {
    /// Each arm, with what `read` takes from each of its runs. Only one run is in memory at a time.
    pub(crate) fn arms<J: Job, T>(
        &mut self,
        read: impl FnMut(&Opened<J>) -> Result<T, Error>,
    ) -> Result<Vec<(Arm, Vec<T>)>, Error> {
        self.arms_and_csvs(read, &mut |arm, path, _, _| {
            let remedy = "name the folder of a run or a study instead";
            Err(Error::unfit(path, format!("{} is not compared by CSV; {remedy}", arm.puzzle.name)))
        })
    }

    /// As [`Self::arms`], for a puzzle whose results may be in CSV files too.
    pub(crate) fn arms_and_csvs<J: Job, T>(
        &mut self,
        read: impl FnMut(&Opened<J>) -> Result<T, Error>,
        read_csv: CsvReader<T>,
    ) -> Result<Vec<(Arm, Vec<T>)>, Error> {
        let drafts = self.drafts(read)?;
        let mut arms = Vec::new();
        for (source, Draft { mut arm, mut runs, left_out }) in self.sources.iter().zip(drafts) {
            self.notes.extend(left_out.first().map(|cause| {
                let (label, missing, all) = (&arm.label, left_out.len(), source.runs().len());
                format!("{label} lacks {missing} of its {all} runs. The first cause: {cause}.")
            }));
            runs.sort_by_key(|(run, _)| run.seed);
            let mut results;
            (arm.runs, results) = runs.into_iter().unzip();
            if let Place::Csv(path) = &source.place {
                results = read_csv(&mut arm, path, source.focus, self.warn)?;
            }
            arms.extend((!results.is_empty()).then_some((arm, results)));
        }
        // A run that has done nothing is its own start.
        if self.sources[0].is_start && arms.len() == 2 && arms[1].0.round == Some(0) {
            arms.remove(0);
        }
        Ok(arms)
    }

    /// One for each source. Several may share a run: a study's cells, or a run and its start.
    fn drafts<J: Job, T>(
        &mut self,
        mut read: impl FnMut(&Opened<J>) -> Result<T, Error>,
    ) -> Result<Vec<Draft<T>>, Error> {
        let mut users = IndexMap::<&Path, Vec<usize>>::new();
        let mut drafts = Vec::new();
        for (index, &source) in self.sources.iter().enumerate() {
            source.runs().iter().for_each(|run| users.entry(run).or_default().push(index));
            let arm = Arm::new(source.label.clone(), J::profile());
            let arm = Arm { is_cell: source.is_cell(), ..arm };
            drafts.push(Draft { arm, runs: Vec::new(), left_out: Vec::new() });
        }
        for (path, users) in users {
            let saved = self.checkpoints.remove(path);
            let saved = saved.map_or_else(|| Saved::open(path, self.puzzles), Ok);
            let (job, saved) = match saved.and_then(|saved| Ok((saved.job::<J>()?, saved))) {
                Ok(loaded) => loaded,
                Err(error) if users.iter().all(|&user| self.sources[user].is_cell()) => {
                    users.iter().for_each(|&user| drafts[user].left_out.push(error.to_string()));
                    continue;
                }
                Err(error) => return Err(error),
            };
            for user in users {
                let (source, draft) = (self.sources[user], &mut drafts[user]);
                let is_illustrated = self.is_for_report && draft.runs.is_empty();
                let opened = Opened::new(&saved, &job, source, is_illustrated);
                match opened.and_then(|opened| Ok((read(&opened)?, opened))) {
                    Ok((results, opened)) => {
                        self.notes.extend(opened.notes());
                        (draft.arm.round, draft.arm.settings) =
                            (Some(opened.round), job.settings());
                        draft.runs.push((opened.run(), results));
                    }
                    Err(error) if source.is_cell() => draft.left_out.push(error.to_string()),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(drafts)
    }
}
