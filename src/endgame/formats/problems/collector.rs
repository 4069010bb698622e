//! Gathers the problems of one file, and all that is wrong with them.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::{Problem, ProblemFile};
use crate::endgame::Size;
use crate::endgame::formats::notation::{self, Named, Setup, Unusable};
use crate::input::{Fault, Faults, Line, ParseError, printable, quoted};

const LONGEST_NAME: usize = 200;

/// What a reader has found so far.
#[derive(Default)]
pub(crate) struct Collector {
    skips_unusable: bool,
    problems: Vec<Problem>,
    /// The line of each problem's name.
    lines: Vec<usize>,
    /// The positions met, faulty and skipped ones included.
    pub(super) met: usize,
    unusable: BTreeMap<Unusable, usize>,
    pub(super) faults: Faults,
    pub(super) warnings: Faults,
}

impl Collector {
    /// With `skips_unusable`, sound positions of chess that are not of this game are only counted.
    pub(crate) fn new(skips_unusable: bool) -> Self {
        Self { skips_unusable, ..Self::default() }
    }

    /// Adds the position in a cell of a table. A list of pieces is on a board of `size`.
    pub(crate) fn add_cell(&mut self, name: &str, cell: Line, size: Size) {
        if let Some(Named { name: own, setup }) = notation::one_line(cell, size) {
            self.add(notation::name(name).or(own), cell.number, &setup);
        } else {
            self.met += 1;
            let message = format!("{} is not a position; expected a FEN", quoted(cell.text));
            self.faults.push(Fault::at(cell.number, message));
        }
    }

    /// `line` is that of the name.
    pub(super) fn add(&mut self, name: Option<String>, line: usize, setup: &Setup) {
        self.met += 1;
        let name = name.unwrap_or_else(|| format!("P{}", self.met));
        let position = setup.position();
        if let Err([flaw]) = position.as_ref().map_err(Vec::as_slice)
            && let Some(cause) = flaw.unusable
        {
            *self.unusable.entry(cause).or_default() += 1;
            if self.skips_unusable {
                return;
            }
        }
        match position {
            _ if name.chars().count() > LONGEST_NAME => {
                let name = quoted(&name);
                let message = format!("the name {name} has over {LONGEST_NAME} characters");
                self.faults.push(Fault::at(line, message));
            }
            Ok(position) => {
                self.problems.push(Problem { name, position });
                self.lines.push(line);
            }
            Err(flaws) => {
                for flaw in flaws {
                    self.faults.push(flaw.of(&printable(&name), line));
                }
            }
        }
    }

    /// Fails at `line` once there are more positions than a file may hold.
    pub(crate) fn check_limit(&self, line: usize) -> Result<(), Fault> {
        let skipped = if self.skips_unusable { self.unusable.values().sum() } else { 0 };
        if self.met - skipped <= Problem::MOST {
            return Ok(());
        }
        Err(Fault::at(line, format!("more than {} problems; split the file", Problem::MOST)))
    }

    /// How many positions are not of this game, and why, if there are any.
    pub(crate) fn unusable(&self) -> Option<String> {
        let total: usize = self.unusable.values().sum();
        let mut causes = self.unusable.iter().map(|(cause, count)| format!("{count} with {cause}"));
        (total > 0).then(|| format!("{total} of {} positions: {}", self.met, causes.join(", ")))
    }

    /// At least one problem, or the faults.
    pub(crate) fn finish(mut self) -> Result<ProblemFile, ParseError> {
        if self.met == 0 {
            let expected = "a name and rows such as 'BK -- -- WR', a FEN on each line, or PGN";
            return Err(Fault::in_file(format!("no problem found; expected {expected}")).into());
        }
        self.check_names();
        let skipped = self.unusable().map(|unusable| format!("skipped {unusable}"));
        self.faults.check()?;
        if let (Some(skipped), []) = (&skipped, &self.problems[..]) {
            return Err(Fault::in_file(format!("no problem is left; {skipped}")).into());
        }
        let mut warnings = self.warnings.into_vec();
        warnings.extend(skipped.map(Fault::in_file));
        Ok(ProblemFile { problems: self.problems, warnings })
    }

    fn check_names(&mut self) {
        let mut first_lines = HashMap::with_capacity(self.problems.len());
        for (Problem { name, .. }, &line) in self.problems.iter().zip(&self.lines) {
            let first = *first_lines.entry(name).or_insert(line);
            if first != line {
                let message = format!("the name {} is also on line {first}", quoted(name));
                self.warnings.push(Fault::at(line, message));
            } else if let Some(message) = crate::input::missing_value_warning(name) {
                self.warnings.push(Fault::at(line, message));
            }
        }
    }
}
