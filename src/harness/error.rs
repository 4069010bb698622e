//! What can go wrong around a run.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use super::console::{own_command, shell_path, shell_word};
use super::settings::SOLVER;
use crate::ParamError;
use crate::input::{Fault, IN_MEMORY};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    /// Everything that is wrong with one file, a line for each fault.
    #[error("{}", .faults.iter().map(|fault| fault.located(file)).collect::<Vec<_>>().join("\n"))]
    Faults { file: String, faults: Vec<Fault> },
    #[error("there is no run at {}; name the folder of one run, or its experience.bin", .0.display())]
    NoRun(PathBuf),
    #[error("{} is neither a {wanted} nor an empty folder; name a new folder with --{flag}", path.display())]
    Occupied { path: PathBuf, wanted: &'static str, flag: &'static str },
    #[error("{} is in use by another rooklab; wait until that has ended, or name another folder", .0.display())]
    Busy(PathBuf),
    #[error("another rooklab took over {} while this one was suspended, so this one has stopped\nlet the other one finish, or end it and repeat this command", .0.display())]
    TakenOver(PathBuf),
    #[error("{} is not a rooklab experience file; name the folder of a run instead", .0.display())]
    NotExperience(PathBuf),
    #[error("{} is damaged ({cause}); restore it from a copy, or remove the run's folder to start again", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{} is from a newer rooklab ({novelty}); upgrade rooklab to open it", path.display())]
    Newer { path: PathBuf, novelty: String },
    /// A command asks for other settings or code than its run has.
    #[error("{0}")]
    Contradiction(String),
    #[error("no run has results to compare yet\n{}", .0.join("\n"))]
    NothingToCompare(Vec<String>),
    /// A log has lost rows that a comparison needs.
    #[error("{0}")]
    Gap(String),
    /// An error that concerns one run.
    #[error("{}: {cause}", path.display())]
    In { path: PathBuf, cause: Box<Self> },
    #[error("{0}")]
    Slurm(String),
    #[error("{0}")]
    Solver(String),
    /// A stored setting names a user's code, and has not been given again.
    #[error("{}", not_given(.key, .value))]
    NotGiven { key: &'static str, value: String },
    #[error("cannot start that many threads ({0}); ask for fewer with --threads")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    /// A puzzle cannot do what it is asked.
    #[error("{cause}")]
    Refused { cause: String, blame: Blame },
}

/// What a puzzle's refusal is due to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blame {
    /// The value of the setting with this key.
    Setting(&'static str),
    /// Settings that do not fit together.
    Settings,
    /// The files or the earlier run that were given.
    Inputs,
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

    pub(crate) fn refused(cause: impl Display, blame: Blame) -> Self {
        Self::Refused { cause: cause.to_string(), blame }
    }

    /// Each of the `differences` follows "was started with".
    pub(crate) fn contradiction(run: &Path, command: &str, differences: &[String]) -> Self {
        let (differences, command) = (differences.join("; "), own_command(command));
        Self::Contradiction(format!(
            "the run in {} was started with {differences}\n\
             to continue that run as it is, type: {command} --run {}\n{}",
            run.display(),
            shell_path(run),
            ways_to_a_new_run(run),
        ))
    }

    /// The `changes` are parts of the user's own code.
    pub(crate) fn other_code(run: &Path, changes: &[String]) -> Self {
        Self::Contradiction(format!(
            "the run in {} was made by other code; this has changed since: {}\n\
             to continue that run, undo the change\n{}",
            run.display(),
            changes.join(", "),
            ways_to_a_new_run(run),
        ))
    }

    /// A fault of the command line that its parser cannot see.
    pub(crate) fn usage(cause: impl Display) -> Self {
        Self::refused(cause, Blame::Settings)
    }

    pub(crate) fn within(self, path: &Path) -> Self {
        Self::In { path: path.to_owned(), cause: Box::new(self) }
    }

    /// Whether the command line alone is at fault.
    pub(crate) const fn is_usage(&self) -> bool {
        matches!(self, Self::Refused { blame: Blame::Setting(_) | Blame::Settings, .. })
    }
}

fn not_given(key: &str, value: &str) -> String {
    let word = shell_word(value);
    match value.strip_prefix(IN_MEMORY) {
        Some(name) if key == SOLVER => {
            format!("the run was made by the Python function {name}; give that to Python again")
        }
        Some(name) => format!(
            "the run was made with {name}, which was given in Python\n\
             give that again, or name its file as in --{key} FILE.py:{name}"
        ),
        None if key == SOLVER => format!(
            "the run was made by an outside solver, which rooklab starts only if you name it again\n\
             if you trust this command, add --solver {word}"
        ),
        None => format!(
            "the run was made with a file of Python, which rooklab imports only if you name it again\n\
             if you trust that file, add --{key} {word}"
        ),
    }
}

fn ways_to_a_new_run(run: &Path) -> String {
    let name = run.file_name().unwrap_or("run".as_ref()).display();
    let numbered = |number| run.with_file_name(format!("{name}-{number}"));
    let new = (2..u32::MAX).map(numbered).find(|new| !new.exists()).unwrap_or_default();
    let [old, new] = [run, &new].map(shell_path);
    format!(
        "to start a new run, repeat your command with --run {new}\n\
         to let the new run keep what the old one has learnt, add --from {old}"
    )
}

impl From<ParamError> for Error {
    fn from(error: ParamError) -> Self {
        Self::refused(error, Blame::Setting("params"))
    }
}

/// Why a run could not be opened. Its message names the file and the remedy.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct LoadError(Error);

impl LoadError {
    pub(crate) const fn new(error: Error) -> Self {
        Self(error)
    }
}
