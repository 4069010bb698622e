//! From the paths that a user names to the runs and files behind them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Focus;
use crate::harness::run::Saved;
use crate::harness::study::Manifest;
use crate::harness::{Error, Puzzle, Puzzles};

/// An arm that is yet to be read.
#[derive(Clone)]
pub(super) struct Source {
    pub label: String,
    pub puzzle: &'static dyn Puzzle,
    pub place: Place,
    pub focus: Focus,
    /// Whether it is round 0 of the only other source.
    pub is_start: bool,
}

#[derive(Clone)]
pub(super) enum Place {
    Csv(PathBuf),
    Run(PathBuf),
    Cell { runs: Vec<PathBuf>, rounds: u32 },
}

#[derive(Default)]
pub(super) struct Sources {
    pub sources: Vec<Source>,
    pub studies: Vec<Manifest>,
    /// Those that had to be opened to tell their puzzle.
    pub checkpoints: HashMap<PathBuf, Saved>,
}

impl Sources {
    /// A run or cell that stands alone gets its round 0 to be compared with.
    pub(super) fn of(paths: &[PathBuf], focus: Focus, puzzles: Puzzles) -> Result<Self, Error> {
        let mut all = Self::default();
        for path in paths {
            // This drops the slash that a shell puts after a folder's name.
            let name = path.components().as_path().display().to_string();
            if !Manifest::is_in(path) {
                let (puzzle, place) = all.single(path, puzzles)?;
                all.sources.push(Source { label: name, puzzle, place, focus, is_start: false });
                continue;
            }
            let study = Manifest::read(path)?;
            let puzzle = study.puzzle(path, puzzles)?;
            for cell in &study.cells {
                let label = if paths.len() > 1 {
                    format!("{name}: {}", cell.label)
                } else {
                    cell.label.clone()
                };
                let runs = cell.runs.iter().map(|run| path.join(run)).collect();
                let place = Place::Cell { runs, rounds: cell.total.rounds };
                all.sources.push(Source { label, puzzle, place, focus, is_start: false });
            }
            all.studies.push(study);
        }
        let mut taken = HashSet::new();
        for (number, source) in (1..).zip(&mut all.sources) {
            while !taken.insert(source.label.clone()) {
                source.label = format!("{} ({number})", source.label);
            }
        }
        if let [alone] = &all.sources[..]
            && !alone.runs().is_empty()
        {
            let (label, focus) = ("the start".to_owned(), Focus { round: Some(0), ..focus });
            all.sources.insert(0, Source { label, focus, is_start: true, ..alone.clone() });
        }
        Ok(all)
    }

    fn single(
        &mut self,
        path: &Path,
        puzzles: Puzzles,
    ) -> Result<(&'static dyn Puzzle, Place), Error> {
        if path.extension().is_some_and(|extension| extension == "toml") && !path.is_dir() {
            return Err(Error::unfit(
                path,
                "this holds no results; name the folder of its run or study",
            ));
        }
        if !path.is_dir() && !Saved::is_file(path) {
            return Ok((&*puzzles[0], Place::Csv(path.to_owned())));
        }
        if !self.checkpoints.contains_key(path) {
            self.checkpoints.insert(path.to_owned(), Saved::open(path, puzzles)?);
        }
        Ok((self.checkpoints[path].puzzle(), Place::Run(path.to_owned())))
    }
}

impl Source {
    pub(super) fn runs(&self) -> &[PathBuf] {
        match &self.place {
            Place::Csv(_) => &[],
            Place::Run(run) => std::slice::from_ref(run),
            Place::Cell { runs, .. } => runs,
        }
    }

    pub(super) const fn is_cell(&self) -> bool {
        matches!(self.place, Place::Cell { .. })
    }
}
