//! From the paths that a user names to the runs and files behind them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Arm, Run};
use crate::harness::run::{INPUTS, Job, Saved};
use crate::harness::study::Manifest;
use crate::harness::{Error, Puzzle, Puzzles, files};

/// An arm that is yet to be read.
#[derive(Clone)]
pub(crate) struct Source {
    pub label: String,
    pub puzzle: &'static dyn Puzzle,
    puzzles: Puzzles,
    pub place: Place,
}

#[derive(Clone)]
pub(crate) enum Place {
    Csv(PathBuf),
    Run(PathBuf),
    Cell { runs: Vec<PathBuf>, rounds: u32 },
}

/// The sources behind `paths`, and the studies among those.
pub(crate) fn sources(
    paths: &[PathBuf],
    puzzles: Puzzles,
) -> Result<(Vec<Source>, Vec<Manifest>), Error> {
    let (mut sources, mut studies) = (Vec::new(), Vec::new());
    for path in paths {
        // This drops the slash that a shell puts after a folder's name.
        let name = path.components().as_path().display().to_string();
        if !Manifest::is_in(path) {
            sources.push(Source::single(path, name, puzzles)?);
            continue;
        }
        let study = Manifest::read(path)?;
        for cell in &study.cells {
            let label = if paths.len() > 1 {
                format!("{name}: {}", cell.label)
            } else {
                cell.label.clone()
            };
            let runs = cell.runs.iter().map(|run| path.join(run)).collect();
            let place = Place::Cell { runs, rounds: cell.total.rounds };
            sources.push(Source { label, puzzle: study.puzzle(path, puzzles)?, puzzles, place });
        }
        studies.push(study);
    }
    let mut taken = HashSet::new();
    for (number, source) in (1..).zip(&mut sources) {
        while !taken.insert(source.label.clone()) {
            source.label = format!("{} ({number})", source.label);
        }
    }
    Ok((sources, studies))
}

impl Source {
    fn single(path: &Path, label: String, puzzles: Puzzles) -> Result<Self, Error> {
        if path.extension().is_some_and(|extension| extension == "toml") && !path.is_dir() {
            return Err(Error::unfit(
                path,
                "this holds no results; name the folder of its run or study",
            ));
        }
        let (puzzle, place) = if path.is_dir() || Saved::is_file(path) {
            (Saved::open(path, puzzles)?.puzzle(), Place::Run(path.to_owned()))
        } else {
            (&*puzzles[0], Place::Csv(path.to_owned()))
        };
        Ok(Self { label, puzzle, puzzles, place })
    }

    /// The last round of a run or a cell.
    pub(crate) fn last_round(&self) -> Result<Option<u32>, Error> {
        Ok(match &self.place {
            Place::Csv(_) => None,
            Place::Cell { rounds, .. } => Some(*rounds),
            Place::Run(run) => Saved::open(run, self.puzzles)?.any_job()?.completed(),
        })
    }

    /// Gives `read` each of its runs, one at a time, with the round that counts. A study's run
    /// that cannot be used is left out with a note, and so is a cell without any.
    pub(crate) fn read_runs<J: Job, T>(
        &self,
        round: Option<u32>,
        notes: &mut Vec<String>,
        mut read: impl FnMut(&Opened<J>) -> Result<T, Error>,
    ) -> Result<Option<(Arm, Vec<T>)>, Error> {
        let (paths, round, is_cell) = match &self.place {
            Place::Csv(path) | Place::Run(path) => (std::slice::from_ref(path), round, false),
            Place::Cell { runs, rounds } => {
                (&runs[..], Some(round.unwrap_or(*rounds).min(*rounds)), true)
            }
        };
        let (mut found, mut left_out, mut shared) = (Vec::new(), Vec::new(), None);
        for path in paths {
            let opened = Opened::<J>::at(path, round, self.puzzles);
            match opened.and_then(|opened| Ok((read(&opened)?, opened))) {
                Ok((results, opened)) => {
                    notes.extend(opened.saved.edited_log().map(|log| {
                        format!("{} is not as the run wrote it.", opened.folder.join(log).display())
                    }));
                    shared = Some((opened.round, opened.job.settings()));
                    found.push((opened.run(), results));
                }
                Err(error) if is_cell => left_out.push(error),
                Err(error) => return Err(error),
            }
        }
        notes.extend(left_out.first().map(|cause| {
            let (label, missing, all) = (&self.label, left_out.len(), paths.len());
            format!("{label} lacks {missing} of its {all} runs. The first cause: {cause}.")
        }));
        found.sort_by_key(|(run, _)| run.seed);
        let (runs, results) = found.into_iter().unzip();
        Ok(shared.map(|(round, settings)| {
            let (label, round) = (self.label.clone(), Some(round));
            (Arm { label, round, set: None, runs, cost: None, settings, is_cell }, results)
        }))
    }
}

/// A run that has reached `round`.
pub(crate) struct Opened<J> {
    pub folder: PathBuf,
    pub saved: Saved,
    pub job: J,
    pub round: u32,
}

impl<J: Job> Opened<J> {
    /// Without a `round`, the last that the run has finished counts.
    fn at(path: &Path, round: Option<u32>, puzzles: Puzzles) -> Result<Self, Error> {
        let saved = Saved::open(path, puzzles)?;
        let job: J = saved.job()?;
        let rounds = J::profile().rounds;
        let round = match (job.completed(), round) {
            (None, _) => {
                return Err(Error::unfit(path, "it has no results yet; wait for it, or resume it"));
            }
            (Some(last), Some(round)) if last < round => {
                return Err(Error::unfit(
                    path,
                    format!("its {rounds} go up to {last}, not to {round}"),
                ));
            }
            (Some(last), round) => round.unwrap_or(last),
        };
        let folder = if path.is_dir() { path } else { files::parent(path) }.to_owned();
        Ok(Self { folder, saved, job, round })
    }

    fn run(&self) -> Run {
        let inputs = (self.job.input_arguments().into_iter())
            .map(|(flag, name)| (flag, self.folder.join(INPUTS).join(name)))
            .filter(|(_, file)| file.is_file())
            .collect();
        let source = self.saved.source().map(str::to_owned);
        Run { folder: self.folder.clone(), inputs, seed: self.saved.seed(), source }
    }
}
