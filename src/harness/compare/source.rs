//! From the paths that a user names to the runs and files behind them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Argument, Focus, Request, labels};
use crate::harness::run::{Saved, Total};
use crate::harness::study::Manifest;
use crate::harness::{Error, Puzzle, Puzzles};

/// An arm that is yet to be read.
#[derive(Clone)]
pub(super) struct Source {
    pub label: String,
    pub puzzle: &'static dyn Puzzle,
    /// One for each seed.
    pub paths: Vec<PathBuf>,
    pub form: Form,
    pub focus: Focus,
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

#[derive(Default)]
pub(super) struct Sources {
    pub rows: Vec<Source>,
    /// By their folders.
    pub studies: Vec<(PathBuf, Manifest)>,
    /// Those that had to be opened to tell their puzzle.
    pub checkpoints: HashMap<PathBuf, Saved>,
}

impl Sources {
    /// A run or cell that stands alone gets its round 0 to be compared with.
    pub(super) fn of(request: &Request, puzzles: Puzzles) -> Result<Self, Error> {
        let (mut all, focus) = (Self::default(), request.focus);
        for Argument { name, paths } in &request.arguments {
            if let [folder] = &paths[..]
                && Manifest::is_in(folder)
            {
                let prefix =
                    if request.arguments.len() > 1 { format!("{name}: ") } else { String::new() };
                all.add_study(folder, &prefix, focus, puzzles)?;
                continue;
            }
            let (puzzle, form) = all.identify(&paths[0], puzzles)?;
            for path in &paths[1..] {
                if all.identify(path, puzzles)?.1 != form {
                    return Err(Error::unfit(
                        path,
                        "the seeds of one row are all runs, or all CSVs",
                    ));
                }
            }
            all.rows.push(Source {
                label: name.clone(),
                puzzle,
                paths: paths.clone(),
                form,
                focus,
            });
        }
        all.rows = labels::choose(all.rows, request)?;
        if let [alone] = &all.rows[..]
            && alone.form != Form::Csvs
        {
            let label =
                if alone.label == "the start" { "its start" } else { "the start" }.to_owned();
            let focus = Focus { round: Some(0), ..focus };
            all.rows.insert(0, Source { label, focus, form: Form::Start, ..alone.clone() });
        }
        Ok(all)
    }

    fn add_study(
        &mut self,
        folder: &Path,
        prefix: &str,
        focus: Focus,
        puzzles: Puzzles,
    ) -> Result<(), Error> {
        let study = Manifest::read(folder)?;
        let puzzle = study.puzzle(folder, puzzles)?;
        self.rows.extend(study.cells.iter().map(|cell| Source {
            label: format!("{prefix}{}", cell.label),
            puzzle,
            paths: cell.runs.iter().map(|run| folder.join(run)).collect(),
            form: Form::Cell(cell.total),
            focus,
        }));
        self.studies.push((folder.to_owned(), study));
        Ok(())
    }

    /// The puzzle of a run or a CSV, and which of the two it is.
    fn identify(
        &mut self,
        path: &Path,
        puzzles: Puzzles,
    ) -> Result<(&'static dyn Puzzle, Form), Error> {
        if Manifest::is_in(path) {
            return Err(Error::unfit(path, "a study is no seed of a row; name it on its own"));
        }
        if path.extension().is_some_and(|extension| extension == "toml") && !path.is_dir() {
            return Err(Error::unfit(
                path,
                "this holds no results; name the folder of its run or study",
            ));
        }
        if !path.is_dir() && !Saved::is_file(path) {
            return Ok((&*puzzles[0], Form::Csvs));
        }
        if !self.checkpoints.contains_key(path) {
            self.checkpoints.insert(path.to_owned(), Saved::open(path, puzzles)?);
        }
        Ok((self.checkpoints[path].puzzle(), Form::Runs))
    }
}

impl Source {
    pub(super) const fn is_cell(&self) -> bool {
        matches!(self.form, Form::Cell(_))
    }
}
