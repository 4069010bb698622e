//! What can go wrong around a run.

use std::io;
use std::path::{Path, PathBuf};

use super::run::Kind;
use crate::input::Fault;
use crate::{endgame, teams};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    /// Everything that is wrong with one file, a line for each fault.
    #[error("{}", .faults.iter().map(|fault| fault.located(file)).collect::<Vec<_>>().join("\n"))]
    Faults { file: String, faults: Vec<Fault> },
    #[error("there is no run at {}; name one run's folder, or its experience.bin", .0.display())]
    NoRun(PathBuf),
    #[error("{} is neither a {wanted} nor an empty folder; name a new folder", path.display())]
    Occupied { path: PathBuf, wanted: &'static str },
    #[error("{} is in use by another rooklab; wait for it, or name another folder", .0.display())]
    Busy(PathBuf),
    #[error("{} is not a rooklab experience file", .0.display())]
    NotExperience(PathBuf),
    #[error("{} is damaged ({cause}); restore it from a copy, or start a new run", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{} is from a newer rooklab (format version {version}); upgrade to open it", path.display())]
    Newer { path: PathBuf, version: u32 },
    #[error("{} holds a run of `{}`, not of `{}`", path.display(), found.command(), wanted.command())]
    OtherKind { path: PathBuf, found: Kind, wanted: Kind },
    #[error(
        "{run} was started with {differences}\n\
         to resume it, leave that out; otherwise name a new --run and its files, \
         with --from {run} to keep the experience if the rules stay the same",
        run = run.display(),
        differences = differences.join("; "),
    )]
    Contradiction { run: PathBuf, differences: Vec<String> },
    #[error("{} exists already and did not start from {from}; name a new --run", run.display())]
    OtherSource { run: PathBuf, from: String },
    #[error("no run has results to compare yet\n{}", .0.join("\n"))]
    NothingToCompare(Vec<String>),
    /// An error that concerns one run.
    #[error("{}: {cause}", path.display())]
    In { path: PathBuf, cause: Box<Self> },
    #[error("{0}")]
    Slurm(String),
    #[error("cannot start that many threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Endgame(#[from] endgame::Error),
    #[error(transparent)]
    Teams(#[from] teams::Error),
    #[error("{0}; start from another board, or from an empty one with --size")]
    UnfitStart(teams::Error),
    #[error("a size stands for an empty board; give a board or a size, not both")]
    BoardAndSize,
}

impl Error {
    /// For `map_err`: "cannot `action` `path`".
    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    pub(crate) fn fault(file: impl Into<String>, fault: Fault) -> Self {
        Self::Faults { file: file.into(), faults: vec![fault] }
    }

    /// An error about a file or folder as a whole.
    pub(crate) fn unfit(path: &Path, message: impl Into<String>) -> Self {
        Self::fault(path.display().to_string(), Fault::in_file(message))
    }

    pub(crate) fn within(self, path: &Path) -> Self {
        Self::In { path: path.to_owned(), cause: Box::new(self) }
    }

    /// Whether the command line alone is at fault.
    pub(crate) const fn is_usage(&self) -> bool {
        matches!(
            self,
            Self::Endgame(endgame::Error::Setting { .. })
                | Self::Teams(teams::Error::NothingPlaces)
        )
    }
}

/// Why saved experience could not be opened. Its message names the file and the remedy.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct LoadError(Error);

impl LoadError {
    pub(crate) const fn new(error: Error) -> Self {
        Self(error)
    }
}
