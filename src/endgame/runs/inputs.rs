//! The problems that a command is given.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use crate::endgame::{Problem, ProblemFile};
use crate::harness::Error;
use crate::harness::files::{Text, Warn};
use crate::input::{Fault, printable};

/// The problems of a training. Without `train`, a new run takes the built-in benchmark.
#[derive(Debug, Clone, Default)]
pub(crate) struct ProblemSets {
    pub train: Option<Arc<[Problem]>>,
    pub test: Option<Arc<[Problem]>>,
}

/// The problems in a file, of which there is at least one.
pub(crate) fn read_problems(path: &Path, warn: Warn) -> Result<Vec<Problem>, Error> {
    let text = Text::read(path, warn)?;
    let file: ProblemFile = text.parse()?;
    file.warnings.iter().for_each(|fault| warn(fault.located(&text.name)));
    Ok(file.problems)
}

impl ProblemSets {
    /// Reads the files of a training, which takes one size of board.
    pub(crate) fn read(
        train: Option<&Path>,
        test: Option<&Path>,
        warn: Warn,
    ) -> Result<Self, Error> {
        let mut first: Option<Problem> = None;
        let mut read = |path: &Path| {
            let problems = read_problems(path, warn)?;
            let first = first.get_or_insert_with(|| problems[0].clone());
            match problems.iter().find(|problem| problem.position.size() != first.position.size()) {
                Some(other) => {
                    Err(Error::fault(path.display().to_string(), mixed_sizes(first, other)))
                }
                None => Ok(problems.into()),
            }
        };
        Ok(Self { train: train.map(&mut read).transpose()?, test: test.map(read).transpose()? })
    }
}

fn mixed_sizes(first: &Problem, other: &Problem) -> Fault {
    let [first, other] =
        [first, other].map(|p| format!("{} is on {}", printable(&p.name), p.position.size()));
    Fault::in_file(format!("{other}, but {first}; a training takes one size of board"))
}

/// `A..B` includes both ends, and either may be left out.
pub(crate) fn mate_lengths(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = end(first, 1)
        .zip(end(last.trim_start_matches('='), u32::MAX))
        .map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected moves such as 3 or 2..5, the smaller first")
}
