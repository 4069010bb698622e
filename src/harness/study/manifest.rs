//! A study's folder, and its `study.toml`: which runs count, and what each stands for.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::harness::console::warn;
use crate::harness::run::folder::is_empty_but_for;
use crate::harness::run::{FORMAT, Lock, Profile, Total};
use crate::harness::{Error, files};

pub(super) const FILE: &str = "study.toml";

/// This is a format; see `docs/storage.md`. A new field needs a default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format: u32,
    pub name: String,
    /// The name of its puzzle.
    pub problem: String,
    /// The command that reproduces the study.
    pub command: String,
    /// The text of its experiment file.
    pub experiment: String,
    /// In the order of the experiment file. The first is what the others are compared with.
    pub cells: Vec<Cell>,
}

/// One combination of settings, with a run for each seed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    /// Distinct within the study, such as `learner=table`.
    pub label: String,
    /// The label of the cell that its runs start from.
    pub from: Option<String>,
    /// What counts of its runs, which may have gone further for another cell.
    #[serde(flatten)]
    pub total: Total,
    /// Run folders, relative to the study's. One that failed or is yet to start may be missing.
    pub runs: Vec<String>,
    /// Its value of each setting that differs between the cells.
    #[serde(default)]
    pub varied: toml::Table,
}

impl Manifest {
    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let path = folder.join(FILE);
        let text = fs::read_to_string(&path).map_err(Error::io("read", &path))?;
        let foreign = |error: toml::de::Error| {
            let message = format!(
                "this is not the file that `rooklab run` writes ({}); restore it, or name another folder",
                error.message()
            );
            Error::unfit(&path, message)
        };
        match toml::from_str::<Versioned>(&text).map_err(foreign)?.format {
            ..=FORMAT => toml::from_str(&text).map_err(foreign),
            version => Err(Error::Newer { path, novelty: format!("format version {version}") }),
        }
    }

    /// Which of the `puzzles` the study in `folder` is of.
    pub(crate) fn puzzle(
        &self,
        folder: &Path,
        puzzles: &[&'static Profile],
    ) -> Result<&'static Profile, Error> {
        Profile::named(&self.problem, puzzles, &folder.join(FILE))
    }
}

/// A study's folder that this process may change.
pub(crate) struct Claim<'a> {
    folder: &'a Path,
    /// What it was for until now.
    pub earlier: Option<Manifest>,
    _lock: Lock,
}

impl<'a> Claim<'a> {
    /// `folder` must be new, empty or a study's already.
    pub(crate) fn take(folder: &'a Path) -> Result<Self, Error> {
        let earlier = Manifest::is_in(folder).then(|| Manifest::read(folder)).transpose()?;
        if earlier.is_none() && !is_empty_but_for(folder, &[files::draft_of(&folder.join(FILE))]) {
            return Err(Error::Occupied { path: folder.to_owned(), wanted: "study", flag: "out" });
        }
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        Ok(Self { folder, earlier, _lock: Lock::take(folder)? })
    }

    /// Says in the folder which runs count from now on.
    pub(crate) fn declare(&self, manifest: &Manifest) -> Result<(), Error> {
        if let Some(earlier) = &self.earlier
            && earlier.command != manifest.command
            && earlier.cells != manifest.cells
        {
            warn(format!(
                "{} was the study of `{}`, and now shows the results of this file\n\
                 the old runs are still there; to keep two studies apart, give each its own --out",
                self.folder.display(),
                earlier.command
            ));
        }
        let table = toml::to_string(manifest).expect("a manifest is plain data");
        let text =
            format!("# Written by `rooklab run`; edit the experiment file instead.\n{table}");
        files::replace(&self.folder.join(FILE), text.as_bytes())
    }
}
