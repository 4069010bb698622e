//! What a user asks to have compared.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Default)]
pub(crate) struct Selection {
    pub arguments: Vec<Argument>,
    pub focus: Focus,
    /// The row that the others are set against, if not the first.
    pub baseline: Option<String>,
    /// The rows that count, if not all.
    pub only: Vec<String>,
}

/// A path, or `NAME=A,B,C` for one row with a seed at each path.
#[derive(Clone)]
pub(crate) struct Argument {
    pub name: String,
    /// There is at least one.
    pub paths: Vec<PathBuf>,
}

/// By default they are those of the last round, on the test set if any.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Focus {
    pub round: Option<u32>,
    pub set: Option<Set>,
    /// The most that a run may have cost, with what it inherited.
    pub cost: Option<u64>,
    /// As `cost`, but only for a puzzle whose runs can be given a total of evaluations.
    pub evaluations: Option<u64>,
}

/// Problems that are learnt from, or only measured on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Set {
    Train,
    Test,
}

impl Selection {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.arguments.iter().flat_map(|argument| &argument.paths)
    }
}

impl Argument {
    /// Names and paths may hold `=` and `,` too, so the reading whose paths exist is taken.
    pub(crate) fn parse(typed: &Path) -> Self {
        let text = typed.to_str().filter(|_| !typed.exists()).unwrap_or_default();
        let readings = text.match_indices('=').filter(|&(at, _)| at > 0).filter_map(|(at, _)| {
            let (name, list) = (text[..at].to_owned(), &text[at + 1..]);
            let paths: Vec<_> = if Path::new(list).exists() {
                vec![list.into()]
            } else {
                list.split(',').filter(|path| !path.is_empty()).map(PathBuf::from).collect()
            };
            (!paths.is_empty()).then_some(Self { name, paths })
        });
        let missing = |reading: &Self| !reading.paths[0].exists();
        readings.min_by_key(missing).unwrap_or_else(|| Self::of(typed))
    }

    pub(crate) fn of(path: &Path) -> Self {
        // This drops the slash that a shell puts after a folder's name.
        let name = path.components().as_path().display().to_string();
        Self { name, paths: vec![path.to_owned()] }
    }
}
