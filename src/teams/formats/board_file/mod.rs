//! Board files.

mod heading;
mod several;

use std::fmt;
use std::str::FromStr;

use self::heading::{declaration, is_title, mention, not_understood};
use crate::input::{Fault, Faults, Line, ParseError, Token, commonest_width, lines, quoted};
use crate::teams::{Board, Error, Piece, Team};

const MOST_TEAMS: usize = *Board::TEAMS.end();
const MOST_ROWS: usize = *Board::SIZES.end();

impl Board {
    /// The homework's example: twelve pieces, 18 attacks and a weakest team of 10.
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "the file is compiled in, and tested")]
    pub fn example() -> Self {
        include_str!("../../../../data/example-board.txt").parse().expect("the example is a board")
    }

    /// Reads a board file: one line per row, and in each cell `--` or two letters such as `RQ`.
    ///
    /// The number of teams is `teams` if given, else that of a line such as `teams: 3`, else five.
    /// Case, spacing, `#` comments and a title do not matter, and a `/` also ends a row.
    ///
    /// ```
    /// use rooklab::teams::Board;
    ///
    /// let board = Board::read("RQ -- \n -- GP", Some(2))?;
    /// assert_eq!(board.to_string(), "teams: 2\nRQ --\n-- GP\n");
    /// # Ok::<(), rooklab::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// With every fault found, if the text is not one square board.
    pub fn read(text: &str, teams: Option<usize>) -> Result<Self, ParseError> {
        let mut faults = Faults::default();
        let (teams, rows) = sort_lines(text, teams, &mut faults)?;
        let widths: Vec<_> = rows.iter().map(|row| row.words().count()).collect();
        let size = commonest_width(&widths);
        let first_line = rows.first().map(|row| row.number).ok_or_else(|| {
            Fault::in_file("no board found; write one line per row, with cells such as -- and RQ")
        })?;
        let mut board = Self::empty(size, teams).map_err(|error| match error {
            Error::Size(_) => Fault::at(first_line, format!("{error}; put spaces between cells")),
            _ => Fault::in_file(error.to_string()),
        })?;
        if rows.len() != size {
            let line = rows.get(size).map_or(first_line, |row| row.number);
            let found = rows.len();
            let message = format!("rows of {size} squares need {size} rows, and there are {found}");
            faults.push(Fault::at(line, format!("{message}; a file holds one square board")));
        }
        for (y, row) in rows.iter().enumerate() {
            board.read_row(y, *row, &mut faults);
        }
        faults.check().map(|()| board)
    }

    /// Whether `text` is meant as a board file, even if it has a misprint or two.
    pub(crate) fn resembles(text: &str) -> bool {
        let is_row = |line: &Line| !is_title(*line) && !line.text.contains(',');
        let (rows, others): (Vec<_>, Vec<_>) = lines(text).partition(is_row);
        let has = |king| rows.iter().flat_map(|row| row.words()).any(|word| word == king);
        let shows_endgames = has("WK") && has("BK");
        Self::read(text, None).is_ok()
            || (!rows.is_empty() && others.len() <= rows.len() && !shows_endgames)
    }

    fn read_row(&mut self, y: usize, row: Line<'_>, faults: &mut Faults) {
        let (size, width) = (self.size(), row.words().count());
        let mut fault =
            |message| faults.push(Fault::at(row.number, format!("row {} {message}", y + 1)));
        if width != size {
            fault(format!("has {width} squares, expected {size}"));
        }
        for (x, word) in row.words().take(MOST_ROWS).enumerate() {
            match content(word) {
                Ok(Some(piece)) if !self.teams().contains(&piece.team) => {
                    fault(format!("has {}, {}", quoted(word), only(self.teams())));
                }
                Ok(cell) if x < size && y < size => self.cells[y * size + x] = cell,
                Ok(_) => {}
                Err(NotACell) => fault(format!(
                    "has {} in column {}; expected --, or a team (R G B P W) and a piece (P N B R Q)",
                    quoted(word),
                    x + 1
                )),
            }
        }
    }

    /// The board on one line: `.` for an empty square, and `/` between rows.
    pub(crate) fn to_line(&self) -> String {
        self.rows().map(|row| spell(row, ".")).collect::<Vec<_>>().join("/")
    }
}

/// The number of teams, which is `given` or declared, and the rows. A title is dropped, unless it
/// is all that speaks of a number other than five.
fn sort_lines<'a>(
    text: &'a str,
    given: Option<usize>,
    faults: &mut Faults,
) -> Result<(usize, Vec<Line<'a>>), Fault> {
    let (mut declared, mut mentions, mut rows) = (None, Vec::new(), Vec::new());
    for line in lines(text) {
        match declaration(line.text) {
            Some(Ok(teams)) if declared.is_none_or(|earlier| earlier == teams) => {
                declared = Some(teams);
            }
            Some(Ok(_)) => {
                faults.push(Fault::at(line.number, "a second number of teams; keep one"));
            }
            Some(Err(message)) => faults.push(Fault::at(line.number, message)),
            None if rows.is_empty() && is_title(line) => {
                mentions.extend(
                    mention(line.text)
                        .filter(|teams| (2..MOST_TEAMS).contains(teams))
                        .map(|_| line),
                );
            }
            None => {
                let parts = line.text.split('/').map(|text| Line { text, ..line });
                rows.extend(parts.take(MOST_ROWS + 1));
            }
        }
        if rows.len() > MOST_ROWS {
            return Err(Fault::at(line.number, format!("a board has at most {MOST_ROWS} rows")));
        }
    }
    let stated = given.or(declared);
    for line in mentions.iter().filter(|_| stated.is_none()) {
        faults.push(Fault::at(line.number, not_understood(line.text)));
    }
    Ok((stated.unwrap_or(MOST_TEAMS), rows))
}

struct NotACell;

fn content(word: &str) -> Result<Option<Piece>, NotACell> {
    match Token::of(word) {
        Token::Empty => Ok(None),
        Token::Letters(letters) => Piece::from_letters(letters).map(Some).ok_or(NotACell),
        Token::Other => Err(NotACell),
    }
}

fn only(teams: &[Team]) -> String {
    let names: Vec<_> = teams.iter().map(Team::to_string).collect();
    format!(
        "but the {} teams are {}; recolour it or play more teams",
        names.len(),
        names.join(", ")
    )
}

fn spell(row: &[Option<Piece>], empty: &str) -> String {
    let cells = row.iter().map(|cell| cell.map_or_else(|| empty.into(), |piece| piece.to_string()));
    cells.collect::<Vec<_>>().join(" ")
}

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::read(text, None)
    }
}

/// The number of teams is left out when it is five, as in the homework's files; `{:#}` states it.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() || self.teams().len() != MOST_TEAMS {
            writeln!(f, "teams: {}", self.teams().len())?;
        }
        self.rows().try_for_each(|row| writeln!(f, "{}", spell(row, "--")))
    }
}

#[cfg(test)]
mod tests;
