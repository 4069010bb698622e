//! Problems and their files: titles, counts and names, positions in any notation, and all that is
//! wrong with them.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Peekable;
use std::str::FromStr;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::notation::{Item, items};
use super::position::{
    self, Setup, Unusable, in_quotes, is_piece_on_square, read_fen, read_piece_list,
};
use crate::endgame::{Position, Size};
use crate::input::{
    Fault, Faults, Line, ParseError, missing_value_warning, printable, quoted, without_colours,
};

const LONGEST_NAME: usize = 200;
/// More lines of prose in a row than any title has: the file is of another kind.
const LONGEST_TITLE: usize = 100;
/// No line of a title is longer.
const MOST_WORDS: usize = 50;

/// A position to mate from, with a name.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// One line of text.
    pub name: String,
    /// The start, with White to move.
    pub position: Position,
}

impl Problem {
    /// The most problems in one file.
    pub const MOST: usize = 2_000_000;

    /// A problem called `name`.
    pub fn new(name: impl Into<String>, position: Position) -> Self {
        Self { name: name.into(), position }
    }

    /// The 13 training problems of C. Eick's course at the University of Houston, 2016.
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "the file is compiled in, and tested")]
    pub fn benchmark() -> Vec<Self> {
        let file: ProblemFile =
            include_str!("../../../data/training.txt").parse().expect("a valid file");
        file.problems
    }
}

/// The contents of a problem file. It is read with [`str::parse`] and written with `Display`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ProblemFile {
    /// In the order of the file.
    pub problems: Vec<Problem>,
    /// What was odd about the text but left no doubt, such as a wrong count or a repeated name.
    pub warnings: Vec<Fault>,
}

impl From<Vec<Problem>> for ProblemFile {
    fn from(problems: Vec<Problem>) -> Self {
        Self { problems, warnings: Vec::new() }
    }
}

/// Reads diagrams with their names, lines of FEN, EPD or `Ke6 Rh7 ka8`, and the starts of games in
/// PGN. It reports the first 20 faults at once.
impl FromStr for ProblemFile {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut collector = Collector::default();
        collector.add_text(text)?;
        collector.finish()
    }
}

/// Writes the count, and each problem as its name, its diagram and an empty line.
/// A problem whose name would be taken for a comment, a row or a position is written as EPD.
impl fmt::Display for ProblemFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.problems.len())?;
        for Problem { name, position } in &self.problems {
            let read = items(name).next();
            if matches!(read, Some(Item::Prose(line)) if line.text == name) {
                writeln!(f, "{name}\n{}", position.diagram())?;
            } else {
                writeln!(f, "{} id {};\n", position.fen(), in_quotes(name))?;
            }
        }
        Ok(())
    }
}

/// What a reader has found so far.
#[derive(Default)]
pub(crate) struct Collector {
    skips_unusable: bool,
    problems: Vec<Problem>,
    /// The line of each problem's name.
    lines: Vec<usize>,
    /// The positions met, faulty and skipped ones included.
    met: usize,
    unusable: BTreeMap<Unusable, usize>,
    faults: Faults,
    warnings: Faults,
}

impl Collector {
    /// With `skips_unusable`, sound positions of chess that are not of this game are only counted.
    pub(crate) fn new(skips_unusable: bool) -> Self {
        Self { skips_unusable, ..Self::default() }
    }

    /// Adds the problems of a text. It fails only if they are too many.
    pub(crate) fn add_text(&mut self, text: &str) -> Result<(), Fault> {
        let text = without_colours(text);
        Reader { items: items(&text).peekable(), found: self, prose: Vec::new(), count: None }
            .read()
    }

    /// Adds the position in a cell of a table. Its row may give the `size` of its board.
    pub(crate) fn add_cell(
        &mut self,
        name: &str,
        cell: Line,
        size: Option<Size>,
    ) -> Result<(), Fault> {
        let list = || read_piece_list(cell.uncommented(), size.unwrap_or(Size::STANDARD));
        if let Some(mut setup) = read_fen(cell).or_else(list) {
            if let Some((given, (drawn, _))) = size.zip(setup.placement().ok())
                && given != drawn
            {
                let message = format!("size is {given}, but the FEN is on {drawn}; correct one");
                self.faults.push(Fault::at(cell.number, message));
            }
            setup.name = position::name(name).or(setup.name);
            return self.add(setup);
        }
        self.met += 1;
        let message = format!("{} is not a position; expected a FEN", quoted(cell.text));
        self.faults.push(Fault::at(cell.number, message));
        self.check_limit(cell.number)
    }

    fn add(&mut self, setup: Setup) -> Result<(), Fault> {
        self.met += 1;
        let (position, line) = (setup.position(), setup.line);
        let name = setup.name.unwrap_or_else(|| format!("P{}", self.met));
        if let Err([flaw]) = position.as_ref().map_err(Vec::as_slice)
            && let Some(cause) = flaw.unusable
        {
            *self.unusable.entry(cause).or_default() += 1;
            if self.skips_unusable {
                return Ok(());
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
        self.check_limit(line)
    }

    /// Fails at `line` once there are more positions than a file may hold.
    fn check_limit(&self, line: usize) -> Result<(), Fault> {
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
        let mut first_lines = FxHashMap::default();
        first_lines.reserve(self.problems.len());
        for (Problem { name, .. }, &line) in self.problems.iter().zip(&self.lines) {
            let first = *first_lines.entry(name).or_insert(line);
            if first != line {
                let message = format!("the name {} is also on line {first}", quoted(name));
                self.warnings.push(Fault::at(line, message));
            } else if let Some(message) = missing_value_warning(name) {
                self.warnings.push(Fault::at(line, message));
            }
        }
    }
}

/// The state between the items of one text.
struct Reader<'a, 'c, I: Iterator> {
    items: Peekable<I>,
    found: &'c mut Collector,
    /// The lines of prose since the last position.
    prose: Vec<Line<'a>>,
    /// The latest count, and the problems met before it. Joined files have several counts.
    count: Option<(Line<'a>, usize)>,
}

/// What Stockfish prints below the FEN of its diagram.
fn is_engine_remark(item: &Item) -> bool {
    matches!(item, Item::Prose(line) if matches!(line.words().next(), Some("Key:" | "Checkers:")))
}

impl<'a, I: Iterator<Item = Item<'a>>> Reader<'a, '_, I> {
    fn read(mut self) -> Result<(), Fault> {
        loop {
            if let Some(drawn) = self.next_diagram() {
                self.diagram(drawn)?;
                continue;
            }
            match self.items.next() {
                Some(Item::Position(line, setup)) => self.one_line(line, setup)?,
                Some(Item::Game(game)) => self.add(game.start())?,
                Some(Item::Prose(line)) if self.prose.len() < LONGEST_TITLE => {
                    self.prose.push(line);
                }
                _ => break,
            }
        }
        self.settle_prose();
        self.check_count();
        Ok(())
    }

    /// In the course's format a diagram runs to the next name, so that a missing name is noticed.
    /// Diagrams of letters often have none.
    fn next_diagram(&mut self) -> Option<Setup> {
        let as_diagram = |item| if let Item::Diagram(it) = item { Ok(it) } else { Err(item) };
        let mut diagram = self.items.next_if_map(as_diagram)?;
        while diagram.has_two_letter_piece()
            && let Some(more) = self.items.next_if_map(as_diagram)
        {
            diagram.append(more);
        }
        Some(diagram.read(&mut self.found.warnings))
    }

    /// A diagram, and the same position without a name below it, as engines print them.
    fn diagram(&mut self, mut setup: Setup) -> Result<(), Fault> {
        let caption = self.items.next_if(|item| match item {
            Item::Position(_, other) => other.name.is_none() && setup.has_same_pieces(other),
            _ => false,
        });
        if let Some(Item::Position(_, caption)) = caption {
            setup.heed(caption);
            while self.items.next_if(is_engine_remark).is_some() {}
        }
        let Some(heading) = self.prose.pop() else { return self.add(setup) };
        if is_setting(heading) {
            let message = format!("{} is taken as a name, and sets nothing", quoted(heading.text));
            self.found.warnings.push(Fault::at(heading.number, message));
        }
        setup.line = heading.number;
        self.add(setup.named(position::name(heading.text)))
    }

    /// A position on one line, which may be the heading of its own diagram.
    fn one_line(&mut self, line: Line<'a>, mut setup: Setup) -> Result<(), Fault> {
        match self.next_diagram() {
            Some(mut drawn) if drawn.has_same_pieces(&setup) => {
                drawn.name = setup.name.take().or_else(|| position::name(line.text));
                drawn.line = line.number;
                drawn.heed(setup);
                self.add(drawn)
            }
            Some(drawn) => {
                self.add(setup)?;
                self.diagram(drawn)
            }
            None => self.add(setup),
        }
    }

    fn add(&mut self, setup: Setup) -> Result<(), Fault> {
        self.settle_prose();
        self.found.add(setup)
    }

    /// Accounts for the prose that is not a name: a count, and a title above it.
    fn settle_prose(&mut self) {
        let prose = std::mem::take(&mut self.prose);
        let count =
            prose.iter().position(|line| line.text.bytes().all(|byte| byte.is_ascii_digit()));
        if let Some(index) = count {
            self.check_count();
            self.count = Some((prose[index], self.found.met));
        }
        for (index, &line) in prose.iter().enumerate() {
            let remark = |words| Fault::at(line.number, format!("{} {words}", quoted(line.text)));
            if let Some(objection) = objection(line) {
                self.found.faults.push(remark(objection));
            } else if self.found.met == 0 && count.is_none() {
                self.found.warnings.push(remark("is taken as a title"));
            } else if count.is_none_or(|count| index > count) {
                let remedy = "has no diagram; if it is a comment, start it with #";
                self.found.faults.push(remark(remedy));
            }
        }
    }

    fn check_count(&mut self) {
        let Some((line, before)) = self.count.take() else { return };
        let found = self.found.met - before;
        if line.text.parse() != Ok(found) {
            let message =
                format!("the count is {}, but the file goes on with {found}", quoted(line.text));
            self.found.warnings.push(Fault::at(line.number, message));
        }
    }
}

/// Why `line` is no title, in words that follow a quotation of it.
fn objection(line: Line) -> Option<&'static str> {
    if is_setting(line) {
        Some("is a setting, and a problem file holds only positions; make it a comment with #")
    } else if words(line.text).nth(1).is_some() && words(line.text).all(is_piece_on_square) {
        Some("is not a whole position; expected three pieces, as in Ke6 Rh7 ka8")
    } else {
        None
    }
}

/// Whether `line` tries to set the rules, the budget or the side to move.
fn is_setting(line: Line) -> bool {
    let text = line.text.to_lowercase();
    let words: Vec<_> = words(&text).collect();
    let is_whole = match words[..] {
        ["perfect" | "scripted", "defender"] | [.., "move" | "turn" | "side", "black"] => true,
        ["size" | "budget", number, ..] => number.starts_with(|c: char| c.is_ascii_digit()),
        _ => false,
    };
    let starts_one = |from: usize| {
        matches!(
            words[from..],
            ["black", "to", "move" | "play", ..]
                | ["defender", "perfect" | "scripted", ..]
                | ["origin", "top" | "bottom", ..]
        )
    };
    is_whole || (0..words.len()).any(starts_one)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(MOST_WORDS)
}
