//! Problems: named start positions, their files, and random sets of them.

mod reader;
mod sampler;

use std::fmt;
use std::str::FromStr;

pub(crate) use reader::Collector;
pub use sampler::Sampler;

use super::notation::{self, Item, in_quotes};
use crate::endgame::Position;
use crate::input::{Fault, ParseError};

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
            include_str!("../../../../data/training.txt").parse().expect("a valid file");
        file.problems
    }
}

/// The contents of a problem file. It is read with [`str::parse`] and written with `Display`.
///
/// ```
/// use rooklab::endgame::ProblemFile;
///
/// let file: ProblemFile = "k7/7R/4K3/8/8/8/8/8 w - - id \"corner\";".parse()?;
/// assert_eq!(file.problems[0].position.to_string(), "Ke6 Rh7 ka8");
/// assert!(file.to_string().starts_with("1\ncorner\nBK -- --"));
/// # Ok::<(), rooklab::ParseError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProblemFile {
    /// In the order of the file.
    pub problems: Vec<Problem>,
    /// What was odd about the text but left no doubt, such as a wrong count or a repeated name.
    pub warnings: Vec<Fault>,
}

impl ProblemFile {
    /// Whether `text` is meant as a problem file, even if it has a misprint or two.
    pub(crate) fn resembles(text: &str) -> bool {
        // Most lines show positions, allowing for a name for each, a title and a count.
        let (mut balance, mut has_position) = (5_i64, false);
        for item in notation::items(text) {
            let shows = match item {
                Item::Diagram(diagram) if !diagram.is_stray() => diagram.height() as i64,
                // Tables of results list pieces too.
                Item::Position(line, _) if notation::has_fen(line) || !line.text.contains(',') => 1,
                Item::Game(_) => 1,
                _ => -1,
            };
            balance += shows;
            has_position |= shows > 0;
        }
        has_position && (balance >= 0 || text.parse::<Self>().is_ok())
    }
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
            if reader::is_heading(name) {
                writeln!(f, "{name}\n{}", position.diagram())?;
            } else {
                writeln!(f, "{} id {};\n", position.fen(), in_quotes(name))?;
            }
        }
        Ok(())
    }
}
