//! Problems as a command or a cell of a study names them: seeded random sets, or files, which may be
//! tables with a column of positions.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use clap::Args;
use rustc_hash::FxHashSet;

use super::rows::Set;
use crate::endgame;
use crate::endgame::formats::problems::{Collector, Problem, ProblemFile};
use crate::endgame::formats::sampler::Sampler;
use crate::endgame::rules::{Position, Rules, Size};
use crate::endgame::settings::{Settings, mate_lengths};
use crate::harness::files::{Text, Warn};
use crate::harness::settings::flag_value;
use crate::harness::sheet::{self, Layout, Row, unguard};
use crate::harness::study::{Setting, SettingTable};
use crate::harness::{Blame, Error};
use crate::input::{Fault, Line, is_space, printable, quoted};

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
    /// Those of a `cell` of an experiment. Paths are relative to `folder`.
    pub(crate) fn of_cell(
        cell: &SettingTable,
        settings: &Settings,
        folder: &Path,
        warn: Warn,
    ) -> Result<Self, Fault> {
        let skip_unusable = cell.parse("skip-unusable")?.unwrap_or_default();
        let mut files = TrainingFiles::new(ProblemReader { skip_unusable });
        let mut spec = |setting: &Setting| match setting.value.as_str() {
            Some(file) => files.read(&folder.join(file), warn).map_err(|it| setting.fault(it)),
            None => random_set(setting),
        };
        let size = |it: &Setting| Size::new(it.parse()?).map_err(|invalid| it.fault(invalid));
        let specs = Self {
            train: cell.get("train").map(&mut spec).transpose()?,
            test: cell.get("test").map(spec).transpose()?,
            size: cell.get("size").map(size).transpose()?,
        };
        // A later stage's sets depend on its source. The others are drawn once for all runs.
        if cell.get("from").is_some() {
            return Ok(specs);
        }
        let locate = |Refusal { key, cause }| match cell.get(key) {
            Some(setting) => setting.fault(cause),
            None => Fault::in_file(cause),
        };
        let sets = specs.resolve(settings.rules.on(Size::STANDARD), None).map_err(locate)?;
        let [train, test] = [sets.train, sets.test].map(ProblemSpec::Listed).map(Some);
        Ok(Self { train, test, ..specs })
    }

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
    /// The starts of the test problems, with their equivalents under `rules`.
    pub(super) fn held_out(&self, rules: Rules) -> FxHashSet<Position> {
        let mut starts: FxHashSet<_> =
            self.test.iter().flat_map(|it| rules.equivalents(it.position)).collect();
        // The sets of a stored run may overlap.
        for problem in self.train.iter() {
            starts.remove(&problem.position);
        }
        starts
    }

    /// The files for a run's `inputs/`.
    pub(super) fn copies(&self) -> Vec<(&'static str, String)> {
        let sets = [("train.txt", &self.train), ("test.txt", &self.test)].into_iter();
        let sets = sets.filter(|(_, problems)| !problems.is_empty());
        sets.map(|(name, problems)| (name, ProblemFile::from(problems.to_vec()).to_string()))
            .collect()
    }

    pub(super) fn board(&self) -> Size {
        self.train[0].position.size()
    }
}

fn random_set(setting: &Setting) -> Result<ProblemSpec, Fault> {
    let malformed =
        || setting.fault("expected a file name in quotes, or a random set such as { count = 100 }");
    let recipe = setting.table().map_err(|_| malformed())?;
    recipe.0.iter().try_for_each(|part| part.check_known(&["count", "seed", "mate-in"]))?;
    let count = recipe.parse("count")?.filter(|&count| count > 0 || setting.key == "test");
    let lengths =
        |it: &Setting| mate_lengths(&flag_value(&it.value)).map_err(|cause| it.fault(cause));
    Ok(ProblemSpec::Random {
        count: count.ok_or_else(malformed)?,
        seed: recipe.parse("seed")?,
        mate_in: recipe.get("mate-in").map(lengths).transpose()?,
    })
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

/// The columns that may name a problem, the best first, and then that of the board's size.
const OPTIONAL: &[&str] = &["name", "problem", "id", "puzzleid", "title", "label", "size"];
static LAYOUTS: [Layout; 3] = [
    Layout { required: &["fen"], optional: OPTIONAL, remedy: "" },
    Layout { required: &["epd"], optional: OPTIONAL, remedy: "" },
    Layout { required: &["position"], optional: OPTIONAL, remedy: "" },
];
/// A table's header stands no lower.
const LAST_HEADER_LINE: usize = 20;

/// How problem files are read.
#[derive(Debug, Clone, Copy, Default, Args)]
pub(crate) struct ProblemReader {
    /// Pass over positions with Black to move, other material or castling rights
    #[arg(long)]
    pub skip_unusable: bool,
}

impl ProblemReader {
    /// The problems in a file, of which there is at least one.
    pub(crate) fn read(self, path: &Path, warn: Warn) -> Result<Vec<Problem>, Error> {
        let Text { name, content } = Text::read(path, warn)?;
        let mut found = Collector::new(self.skip_unusable);
        let refusal = |faults| Error::Faults { file: name.clone(), faults };
        collect(&content, &mut found).map_err(refusal)?;
        let offer = found.unusable().filter(|_| !self.skip_unusable).map(|unusable| {
            let option = "--skip-unusable (in an experiment, skip-unusable = true)";
            Fault::in_file(format!("{option} passes over {unusable}"))
        });
        let file = (found.finish())
            .map_err(|error| refusal(error.faults().iter().cloned().chain(offer).collect()))?;
        file.warnings.iter().for_each(|fault| warn(fault.located(&name)));
        Ok(file.problems)
    }
}

fn collect(text: &str, found: &mut Collector) -> Result<(), Vec<Fault>> {
    let Some((above, layout)) = header(text) else {
        return found.add_text(text).map_err(|fault| vec![fault]);
    };
    found.add_text(above).map_err(|fault| vec![fault])?;
    sheet::read(text.as_bytes(), layout, |row| add_row(row, layout.required[0], found))
}

/// The text above a line that names several columns, one of them for positions.
fn header(text: &str) -> Option<(&str, &'static Layout)> {
    let mut above = 0;
    for line in text.split_inclusive('\n').take(LAST_HEADER_LINE) {
        let trimmed = |cell| str::trim_matches(cell, |c| is_space(c) || c == '"');
        let cells: Vec<_> = line.split([',', ';', '\t', '|']).map(trimmed).collect();
        let has_column = |name| cells.iter().any(|cell| cell.eq_ignore_ascii_case(name));
        // A line such as `FEN,8/8/…` is a position with a label.
        if cells.len() > 1
            && line.matches('/').count() < 3
            && let Some(layout) = LAYOUTS.iter().find(|layout| has_column(layout.required[0]))
        {
            return Some((&text[..above], layout));
        }
        above += line.len();
    }
    None
}

fn add_row(row: &Row, column: &str, found: &mut Collector) -> Result<(), Fault> {
    let (names, _) = OPTIONAL.split_at(OPTIONAL.len() - 1);
    let name = names.iter().map(|name| row.text(name)).find(|name| !name.is_empty());
    let cell = Line { number: row.line(), text: row.text(column) };
    found.add_cell(unguard(name.unwrap_or_default()), cell, size_in(row)?)
}

/// The board that a row names, if it names one.
pub(super) fn size_in(row: &Row) -> Result<Option<Size>, Fault> {
    let size = row.number("size")?.map(Size::new).transpose();
    size.map_err(|invalid| row.bad("size", &invalid.to_string()))
}
