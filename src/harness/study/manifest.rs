//! `study.toml`: which runs in a study's folder count, and what each stands for.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::harness::run::{Registry, Total, Version};
use crate::harness::{Error, Profile, files};
use crate::input::quoted;

pub(super) const FILE: &str = "study.toml";
pub(super) const VERSION: u32 = Version::LATEST as u32;

/// This is a format; see `docs/experiments.md`. Version 1 lacks only the cells' `effort`.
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
            let message = format!("not as `rooklab run` writes it: {}", error.message());
            Error::unfit(&path, message)
        };
        match toml::from_str::<Versioned>(&text).map_err(foreign)?.format {
            ..=VERSION => toml::from_str(&text).map_err(foreign),
            version => Err(Error::Newer { path, novelty: format!("format version {version}") }),
        }
    }

    /// The puzzle of the study in `folder`.
    pub(crate) fn profile(
        &self,
        folder: &Path,
        puzzles: &dyn Registry,
    ) -> Result<&'static Profile, Error> {
        let found = puzzles.profiles().into_iter().find(|puzzle| puzzle.name == self.problem);
        found.ok_or_else(|| Error::Newer {
            path: folder.join(FILE),
            novelty: format!("puzzle {}", quoted(&self.problem)),
        })
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), Error> {
        let table = toml::to_string(self).expect("a manifest is plain data");
        let text =
            format!("# Written by `rooklab run`; edit the experiment file instead.\n{table}");
        files::replace(&folder.join(FILE), text.as_bytes())
    }
}
