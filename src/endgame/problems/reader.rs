//! The structure of a problem file: titles, counts, names, diagrams and lines of FEN.

use std::collections::HashMap;

use super::{Problem, ProblemFile, diagram, fen};
use crate::endgame::Position;
use crate::input::{Fault, Faults, Line, ParseError, lines, printable, quoted};

const LONGEST_NAME: usize = 200;
/// More lines of prose in a row than any title has: the file is of another kind.
const LONGEST_TITLE: usize = 100;

#[derive(Default)]
struct Reader<'a> {
    problems: Vec<Problem>,
    /// The line of each problem's name.
    headings: Vec<usize>,
    /// The problems met, faulty ones included.
    met: usize,
    /// The lines since the last problem that are neither rows nor FEN.
    prose: Vec<Line<'a>>,
    /// The latest count, and the problems met before it. Joined files have several counts.
    count: Option<(Line<'a>, usize)>,
    faults: Faults,
    warnings: Faults,
}

pub(super) fn read(text: &str) -> Result<ProblemFile, ParseError> {
    let mut reader = Reader::default();
    let mut lines = lines(text).map(|line| (line, diagram::is_row(line))).peekable();
    let mut rows = Vec::new();
    while let Some((line, is_row)) = lines.next() {
        if is_row {
            rows.clear();
            rows.push(line);
            while let Some((row, _)) = lines.next_if(|&(_, is_row)| is_row) {
                rows.extend((rows.len() < diagram::MOST_ROWS).then_some(row));
            }
            reader.diagram(&rows);
        } else if fen::is_fen(line) {
            reader.fen(line);
        } else if reader.prose.len() < LONGEST_TITLE {
            reader.prose.push(line);
        } else {
            break;
        }
        if reader.met > Problem::MOST {
            let limit = format!("more than {} problems; split the file", Problem::MOST);
            return Err(Fault::at(line.number, limit).into());
        }
    }
    reader.finish()
}

/// Whether `name`, on a line above a diagram, is read as that name.
pub(super) fn is_heading(name: &str) -> bool {
    lines(name)
        .next()
        .is_some_and(|line| line.text == name && !diagram::is_row(line) && !fen::is_fen(line))
}

impl Reader<'_> {
    fn diagram(&mut self, rows: &[Line]) {
        let heading = self.prose.pop();
        self.settle_prose();
        let name = heading.map(|line| line.words().collect::<Vec<_>>().join(" "));
        let number = heading.unwrap_or(rows[0]).number;
        self.add(name, number, |name| diagram::read(name, number, rows));
    }

    fn fen(&mut self, line: Line) {
        self.settle_prose();
        self.add(fen::id(line), line.number, |name| {
            let located = |cause| Fault::at(line.number, format!("{name} {cause}"));
            fen::read(line).map_err(|causes| causes.into_iter().map(located).collect())
        });
    }

    fn add(
        &mut self,
        name: Option<String>,
        line: usize,
        read: impl FnOnce(&str) -> Result<Position, Vec<Fault>>,
    ) {
        self.met += 1;
        let name = name.unwrap_or_else(|| format!("P{}", self.met));
        if name.chars().count() > LONGEST_NAME {
            let message = format!("the name {} has over {LONGEST_NAME} characters", quoted(&name));
            return self.faults.push(Fault::at(line, message));
        }
        match read(&printable(&name)) {
            Ok(position) => {
                self.problems.push(Problem { name, position });
                self.headings.push(line);
            }
            Err(faults) => faults.into_iter().for_each(|fault| self.faults.push(fault)),
        }
    }

    /// Accounts for the prose that is not a name: a count, and a title above it.
    fn settle_prose(&mut self) {
        let prose = std::mem::take(&mut self.prose);
        let count =
            prose.iter().position(|line| line.text.bytes().all(|byte| byte.is_ascii_digit()));
        if let Some(index) = count {
            self.check_count();
            self.count = Some((prose[index], self.met));
        }
        for line in &prose[count.map_or(0, |index| index + 1)..] {
            let text = quoted(line.text);
            if self.met == 0 && count.is_none() {
                self.warnings.push(Fault::at(line.number, format!("{text} is taken as a title")));
            } else {
                let message = format!("{text} has no diagram; if it is a comment, start it with #");
                self.faults.push(Fault::at(line.number, message));
            }
        }
    }

    fn check_count(&mut self) {
        let Some((line, before)) = self.count.take() else { return };
        let found = self.met - before;
        if line.text.parse() != Ok(found) {
            let message =
                format!("the count is {}, but the file goes on with {found}", quoted(line.text));
            self.warnings.push(Fault::at(line.number, message));
        }
    }

    fn check_names(&mut self) {
        let mut first_lines = HashMap::with_capacity(self.problems.len());
        for (problem, &line) in self.problems.iter().zip(&self.headings) {
            let first = *first_lines.entry(&problem.name).or_insert(line);
            if first != line {
                let message = format!("the name {} is also on line {first}", quoted(&problem.name));
                self.warnings.push(Fault::at(line, message));
            }
        }
    }

    fn finish(mut self) -> Result<ProblemFile, ParseError> {
        if self.met == 0 {
            let expected = "a name and rows such as 'BK -- -- WR', or a FEN on each line";
            return Err(Fault::in_file(format!("no problem found; expected {expected}")).into());
        }
        self.settle_prose();
        self.check_count();
        self.check_names();
        self.faults.check()?;
        Ok(ProblemFile { problems: self.problems, warnings: self.warnings.into_vec() })
    }
}
