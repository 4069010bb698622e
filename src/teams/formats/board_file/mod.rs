//! Board files.

mod lines;

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use self::lines::{
    Legend, NotACell, Row, content, declaration, falls, is_title, mention, not_understood,
};
use crate::input::{
    Fault, Faults, Line, ParseError, commonest_width, lines, quoted, without_colours,
};
use crate::teams::{Board, Error, Piece, Team};

const MOST_TEAMS: usize = *Board::TEAMS.end();
const MOST_ROWS: usize = *Board::SIZES.end();
/// A board's size is judged from this many rows, so that one misprint does not shift the rest.
const SAMPLE: usize = 3;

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
    /// Case, spacing, `#` comments and a title do not matter, and a `/` also ends a row. Where the rows
    /// and columns have labels, those say which way up the board is.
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
        Self::from_lines(&lines(&without_colours(text)).collect_vec(), teams)
    }

    /// Reads one board or more, each as [`Board::read`] does. A line such as `teams: 3` holds until
    /// the next such line.
    pub(crate) fn read_all(text: &str, teams: Option<usize>) -> Result<Vec<Self>, ParseError> {
        let text = without_colours(text);
        let (mut boards, mut faults) = (Vec::new(), Faults::default());
        let (mut lines, mut declared) = (lines(&text).peekable(), None);
        for (end, size) in last_lines(&text) {
            let mut own = lines.peeking_take_while(|line| line.number <= end).collect_vec();
            let is_legend = |line: &Line| Legend::of(*line, size).is_some();
            if !own.iter().any(is_legend) {
                own.extend(lines.next_if(|below| below.number - 1 == end && is_legend(below)));
            }
            let declares = own.iter().any(|line| declaration(line.text).is_some());
            match Self::from_lines(&own, teams.or(declared.filter(|_| !declares))) {
                Ok(board) => {
                    declared = declares.then_some(board.teams().len()).or(declared);
                    boards.push(board);
                }
                Err(error) => error.faults().iter().for_each(|fault| faults.push(fault.clone())),
            }
        }
        faults.check().map(|()| boards)
    }

    fn from_lines(lines: &[Line], teams: Option<usize>) -> Result<Self, ParseError> {
        let mut faults = Faults::default();
        let (teams, rows) = sort_lines(lines, teams, &mut faults)?;
        let widths: Vec<_> = rows.iter().map(|row| row.width()).collect();
        let size = commonest_width(&widths);
        let first_line = rows.first().map(|row| row.cells.number).ok_or_else(|| {
            Fault::in_file("no board found; write one line per row, with cells such as -- and RQ")
        })?;
        let mut board = Self::empty(size, teams).map_err(|error| match error {
            Error::Size(_) => Fault::at(first_line, format!("{error}; put spaces between cells")),
            _ => Fault::in_file(error.to_string()),
        })?;
        if rows.len() != size {
            let line = rows.get(size).map_or(first_line, |row| row.cells.number);
            let found = rows.len();
            let message = format!("rows of {size} squares need {size} rows, and there are {found}");
            faults.push(Fault::at(line, format!("{message}; a file holds one square board")));
        }
        for (y, row) in rows.iter().enumerate() {
            board.read_row(y, row.cells, &mut faults);
        }
        faults.check()?;
        let legend = lines.iter().find_map(|&line| Legend::of(line, size));
        Ok(board.turned(&rows, legend.unwrap_or_default())?)
    }

    /// The board as its labels mean it. Numbers are x and y, so row 1 is the top. But beside
    /// lettered files they are ranks, and rank 1 is the bottom.
    fn turned(mut self, rows: &[Row], legend: Legend) -> Result<Self, Fault> {
        let (size, labels) = (self.size(), rows.iter().filter_map(|row| row.label).collect_vec());
        let is_flipped = match falls(&labels) {
            _ if labels.is_empty() => false,
            Some(falls) if labels.len() == size => falls != legend.is_lettered,
            _ => {
                let message = "the rows' numbers do not count up or down one by one";
                let remedy = "number every row in order, or none";
                return Err(Fault::at(rows[0].cells.number, format!("{message}; {remedy}")));
            }
        };
        // Reversing all the cells turns the columns as well as the rows.
        if is_flipped {
            self.cells.reverse();
        }
        if is_flipped != legend.is_reversed {
            self.cells.chunks_exact_mut(size).for_each(<[_]>::reverse);
        }
        Ok(self)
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
        self.rows().map(|row| spell(row, ".")).join("/")
    }
}

/// The number of teams, which is `given` or declared, and the rows. A title is dropped, unless it
/// is all that speaks of a number other than five.
fn sort_lines<'a>(
    lines: &[Line<'a>],
    given: Option<usize>,
    faults: &mut Faults,
) -> Result<(usize, Vec<Row<'a>>), Fault> {
    let (mut declared, mut mentions, mut rows) = (None, Vec::new(), Vec::<Row>::new());
    for &line in lines {
        match declaration(line.text) {
            Some(Ok(teams)) if declared.is_none_or(|earlier| earlier == teams) => {
                declared = Some(teams);
            }
            Some(Ok(_)) => {
                faults.push(Fault::at(line.number, "a second number of teams; keep one"));
            }
            Some(Err(message)) => faults.push(Fault::at(line.number, message)),
            // Numbers show where a board ends, so other text may follow one that has them.
            None if is_title(line) && rows.last().is_none_or(|row| row.label.is_some()) => {
                let is_fewer = mention(line.text).is_some_and(|it| (2..MOST_TEAMS).contains(&it));
                mentions.extend(is_fewer.then_some(line));
            }
            None => rows.extend(Row::all_in(line).take(MOST_ROWS + 1)),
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

/// The number of the last line of each board, and its size. The last has all the lines that remain.
fn last_lines(text: &str) -> Vec<(usize, usize)> {
    let has_rows = |line: &Line| declaration(line.text).is_none() && !is_title(*line);
    let rows = lines(text).filter(has_rows).flat_map(Row::all_in);
    let (numbers, widths): (Vec<_>, Vec<_>) =
        rows.map(|row| (row.cells.number, row.width())).unzip();
    let (mut ends, mut next) = (Vec::new(), 0);
    loop {
        let size = commonest_width(&widths[next..widths.len().min(next + SAMPLE)]).max(1);
        // A single row that is left over is a fault of this board, and no board of its own.
        if next + size + 1 >= widths.len() {
            ends.push((usize::MAX, size));
            return ends;
        }
        let end = numbers[next + size - 1];
        next = numbers.partition_point(|&number| number <= end);
        ends.extend((next < numbers.len()).then_some((end, size)));
    }
}

fn only(teams: &[Team]) -> String {
    let (count, names) = (teams.len(), teams.iter().format(", "));
    format!("but the {count} teams are {names}; recolour it or play more teams")
}

fn spell(row: &[Option<Piece>], empty: &str) -> String {
    row.iter().map(|cell| cell.map_or_else(|| empty.into(), |piece| piece.to_string())).join(" ")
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
