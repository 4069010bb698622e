//! The problems that a command is given.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ProblemReader, Set};
use crate::endgame::{Problem, Rules, Sampler, Size};
use crate::harness::Error;
use crate::harness::files::Warn;
use crate::input::printable;

/// The problems of a training. Without `train`, a new run takes the built-in benchmark.
#[derive(Debug, Clone, Default)]
pub(crate) struct ProblemSets {
    pub train: Option<Arc<[Problem]>>,
    pub test: Option<Arc<[Problem]>>,
}

impl ProblemSets {
    /// Reads the files of a training, which takes one size of board.
    pub(crate) fn read(
        train: Option<&Path>,
        test: Option<&Path>,
        reader: ProblemReader,
        warn: Warn,
    ) -> Result<Self, Error> {
        let mut files = TrainingFiles::new(reader);
        let mut read = |path| files.read(path, warn);
        Ok(Self { train: train.map(&mut read).transpose()?, test: test.map(read).transpose()? })
    }

    /// What draws a random `set` that shares no problem with the other, and its seed.
    ///
    /// The test set is to be drawn first. It never has a problem of the benchmark, so it is the same
    /// for trainings on random sets of any size and on the benchmark.
    pub(crate) fn sampler(&self, set: Set, rules: Rules) -> (Sampler, u64) {
        let (other, also, seed) = match set {
            Set::Train => (&self.test, Vec::new(), 1),
            Set::Test => (&self.train, Problem::benchmark(), 2),
        };
        let taken = other.iter().flat_map(|problems| problems.iter()).chain(&also);
        (Sampler::new(rules).excluding(taken.map(|problem| problem.position)), seed)
    }
}

/// Reads files whose problems must all be on the board of the first.
pub(super) struct TrainingFiles {
    reader: ProblemReader,
    first: Option<(String, Problem)>,
}

impl TrainingFiles {
    pub(super) const fn new(reader: ProblemReader) -> Self {
        Self { reader, first: None }
    }

    pub(super) fn read(&mut self, path: &Path, warn: Warn) -> Result<Arc<[Problem]>, Error> {
        let problems = self.reader.read(path, warn)?;
        let (file, first) =
            self.first.get_or_insert_with(|| (path.display().to_string(), problems[0].clone()));
        let size = first.position.size();
        let Some(other) = problems.iter().find(|problem| problem.position.size() != size) else {
            return Ok(problems.into());
        };
        let [first, name] = [first, other].map(|problem| printable(&problem.name));
        let sizes =
            format!("{name} is on {}, but {first} of {file} is on {size}", other.position.size());
        Err(Error::unfit(path, format!("{sizes}; a training takes one size of board")))
    }
}

/// `A..B` includes both ends, and either may be left out.
fn range(text: &str, widest: RangeInclusive<u32>) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = end(first, *widest.start())?..=end(last.trim_start_matches('='), *widest.end())?;
    (!range.is_empty()).then_some(range)
}

pub(crate) fn mate_lengths(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    range(text, 1..=u32::MAX).ok_or("expected moves such as 3 or 2..5, the smaller first")
}

pub(crate) fn board_size(text: &str) -> anyhow::Result<Size> {
    Ok(Size::new(text.parse()?)?)
}

/// The smallest and the largest of some boards, written as `8..26`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct BoardSizes(pub (Size, Size));

impl TryFrom<String> for BoardSizes {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let size = |side: &u32| Size::new(*side as usize).ok();
        range(&text, Size::MIN.get().into()..=Size::MAX.get().into())
            .and_then(|sides| size(sides.start()).zip(size(sides.end())))
            .map(Self)
            .ok_or("expected sides from 4 to 26, such as 12 or 8..26, the smaller first")
    }
}

impl From<BoardSizes> for String {
    fn from(BoardSizes((first, last)): BoardSizes) -> Self {
        format!("{}..{}", first.get(), last.get())
    }
}
