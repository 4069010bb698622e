//! The problems that a command is given.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ProblemReader, Set};
use crate::endgame::{self, Position, Problem, Rules, Sampler, Size};
use crate::harness::files::Warn;
use crate::harness::{Blame, Error};
use crate::input::{printable, quoted};

/// The default test set has so many problems, or on a small board one position in as many.
const DEFAULT_TESTS: usize = 200;

/// A set of problems as a user asks for it.
#[derive(Debug, Clone)]
pub(crate) enum ProblemSpec {
    Listed(Arc<[Problem]>),
    Random { count: usize, seed: Option<u64>, mate_in: Option<RangeInclusive<u32>> },
}

/// What a command or a cell of a study says of a training's problems.
#[derive(Debug, Clone, Default)]
pub(crate) struct ProblemSpecs {
    pub train: Option<ProblemSpec>,
    pub test: Option<ProblemSpec>,
    pub size: Option<Size>,
}

/// The problems of a training. They are on one board, and the two sets share none.
#[derive(Debug, Clone)]
pub(crate) struct ProblemSets {
    pub train: Arc<[Problem]>,
    pub test: Arc<[Problem]>,
}

/// Why there are no such sets.
pub(super) struct Refusal {
    /// The key of an experiment file that is at fault.
    pub key: &'static str,
    pub cause: String,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::refused(refusal.cause, Blame::Inputs)
    }
}

impl ProblemSpec {
    pub(crate) const fn random(count: usize) -> Self {
        Self::Random { count, seed: None, mate_in: None }
    }

    const fn listed(&self) -> Option<&Arc<[Problem]>> {
        if let Self::Listed(problems) = self { Some(problems) } else { None }
    }

    /// Its problems. Random ones are none of those that the other set has `taken`.
    fn problems(
        &self,
        set: Set,
        rules: Rules,
        taken: &[Problem],
    ) -> Result<Arc<[Problem]>, endgame::Error> {
        let (count, seed, mate_in) = match self {
            Self::Listed(problems) => return Ok(Arc::clone(problems)),
            Self::Random { count, seed, mate_in } => (*count, *seed, mate_in.clone()),
        };
        // A test set has no built-in problem, so trainings on those and on random sets share it.
        let (also, usual_seed) =
            if set == Set::Test { (Problem::benchmark(), 2) } else { (vec![], 1) };
        let mut sampler =
            Sampler::new(rules).excluding(taken.iter().chain(&also).map(|it| it.position));
        if let Some(moves) = mate_in {
            sampler = sampler.mate_in(moves);
        }
        Ok(sampler.random(count, seed.unwrap_or(usual_seed))?.into())
    }
}

impl ProblemSpecs {
    /// Reads or draws the sets. Those that are not given are the `earlier` ones, of the run that is
    /// resumed or started from, if they are on the same board. The board of `rules` does not count.
    pub(super) fn resolve(
        &self,
        rules: Rules,
        earlier: Option<&ProblemSets>,
    ) -> Result<ProblemSets, Refusal> {
        let rules = Rules { size: self.board(earlier)?, ..rules };
        let earlier = earlier.filter(|sets| sets.board() == rules.size);
        let spec = match (&self.train, earlier) {
            (Some(spec), _) => spec.clone(),
            (None, Some(sets)) => ProblemSpec::Listed(Arc::clone(&sets.train)),
            (None, None) if rules.size == Size::STANDARD => {
                ProblemSpec::Listed(Problem::benchmark().into())
            }
            (None, None) => {
                let remedy =
                    "add a set such as --random 100, or train = { count = 100 } in a study";
                let cause =
                    format!("the built-in problems are on 8×8; for {}, {remedy}", rules.size);
                return Err(Refusal { key: "size", cause });
            }
        };
        // The test set comes first, so that it is the same for random training sets of any size.
        let mut test = self.test_beside(spec.listed().map_or(&[], |it| it), rules, earlier)?;
        let refusal = |error: endgame::Error| Refusal { key: "train", cause: error.to_string() };
        let train = match spec.problems(Set::Train, rules, &test) {
            Err(endgame::Error::TooFewPositions { .. }) if self.test.is_none() => {
                let train = spec.problems(Set::Train, rules, &[]).map_err(refusal)?;
                test = self.test_beside(&train, rules, earlier)?;
                train
            }
            train => train.map_err(refusal)?,
        };
        Ok(ProblemSets { train, test })
    }

    fn board(&self, earlier: Option<&ProblemSets>) -> Result<Size, Refusal> {
        let mut listed = self.train.iter().chain(&self.test).filter_map(ProblemSpec::listed);
        let read = listed.find_map(|problems| Some(problems.first()?.position.size()));
        match (self.size, read) {
            (Some(size), Some(read)) if size != read => {
                let cause = format!(
                    "the problems that were read are on {read}, not {size}; leave out the size"
                );
                Err(Refusal { key: "size", cause })
            }
            _ => {
                Ok(self.size.or(read).or(earlier.map(ProblemSets::board)).unwrap_or(Size::STANDARD))
            }
        }
    }

    /// The test set that goes with these problems to `train` on. One that was not asked for gives way.
    fn test_beside(
        &self,
        train: &[Problem],
        rules: Rules,
        earlier: Option<&ProblemSets>,
    ) -> Result<Arc<[Problem]>, Refusal> {
        let trained: HashSet<_> =
            train.iter().flat_map(|it| rules.equivalents(it.position)).collect();
        let is_trained = |problem: &&Problem| trained.contains(&problem.position);
        let test = match (&self.test, earlier) {
            (Some(spec), _) => spec.problems(Set::Test, rules, train),
            (None, Some(sets)) => {
                Ok(sets.test.iter().filter(|it| !is_trained(it)).cloned().collect())
            }
            (None, None) => default_tests(rules, train),
        };
        let test = test.map_err(|error| Refusal { key: "test", cause: error.to_string() })?;
        let Some(shared) = test.iter().find(is_trained) else { return Ok(test) };
        let (fault, flag) = if train.iter().any(|problem| problem.position == shared.position) {
            ("is also", "")
        } else {
            ("is a mirror image of", " --defender perfect")
        };
        let cause = format!(
            "the test problem {} {fault} a training problem; \
             `rooklab problems --exclude FILE{flag}` makes a disjoint set",
            quoted(&shared.name)
        );
        Err(Refusal { key: "test", cause })
    }
}

impl ProblemSets {
    pub(super) fn board(&self) -> Size {
        self.train[0].position.size()
    }
}

fn default_tests(rules: Rules, train: &[Problem]) -> Result<Arc<[Problem]>, endgame::Error> {
    let draw = |count| ProblemSpec::random(count).problems(Set::Test, rules, train);
    let positions = Position::all(rules.size).take(DEFAULT_TESTS * DEFAULT_TESTS).count();
    match draw(positions / DEFAULT_TESTS) {
        Err(endgame::Error::TooFewPositions { available, .. }) => draw(available),
        drawn => drawn,
    }
}

/// Reads files whose problems must all be on the board of the first.
pub(crate) struct TrainingFiles {
    reader: ProblemReader,
    first: Option<(String, Problem)>,
}

impl TrainingFiles {
    pub(crate) const fn new(reader: ProblemReader) -> Self {
        Self { reader, first: None }
    }

    pub(crate) fn read(&mut self, path: &Path, warn: Warn) -> Result<ProblemSpec, Error> {
        let problems = self.reader.read(path, warn)?;
        let (file, first) =
            self.first.get_or_insert_with(|| (path.display().to_string(), problems[0].clone()));
        let size = first.position.size();
        let Some(other) = problems.iter().find(|problem| problem.position.size() != size) else {
            return Ok(ProblemSpec::Listed(problems.into()));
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
