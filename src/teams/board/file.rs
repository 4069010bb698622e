//! Boards as people and outside solvers write them.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::{Board, Error, Piece, Team};
use crate::input::{
    Fault, Faults, Line, ParseError, Token, commonest_width, is_space, lines, quoted, suggestion,
    without_colours,
};

const MOST_TEAMS: usize = *Board::TEAMS.end();
const MOST_ROWS: usize = *Board::SIZES.end();
/// A board's size is judged from this many rows, so that one misprint does not shift the rest.
const SAMPLE: usize = 3;

impl Board {
    /// The homework's example: twelve pieces, 18 attacks and a weakest team of 10.
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "the file is compiled in, and tested")]
    pub fn example() -> Self {
        include_str!("../../../data/example-board.txt").parse().expect("the example is a board")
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
        for (y, (row, width)) in rows.iter().zip(widths).enumerate() {
            board.read_row(y, row.cells, width, &mut faults);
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

    fn read_row(&mut self, y: usize, row: Line<'_>, width: usize, faults: &mut Faults) {
        let size = self.size();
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

/// A row's cells, and the number that stands before them if there is one.
#[derive(Clone, Copy)]
struct Row<'a> {
    label: Option<usize>,
    cells: Line<'a>,
}

impl<'a> Row<'a> {
    /// A `/` ends a row, so a line may hold many.
    fn all_in(line: Line<'a>) -> impl Iterator<Item = Self> {
        line.text.split('/').map(move |text| {
            let (first, rest) = text.split_once(is_space).unwrap_or_default();
            let label = first.parse().ok();
            // The number may come again on the right.
            let again = rest.rsplit_once(is_space).filter(|&(_, last)| last == first);
            let text = if label.is_some() { again.map_or(rest, |(cells, _)| cells) } else { text };
            Self { label, cells: Line { text, ..line } }
        })
    }

    fn width(self) -> usize {
        self.cells.words().count()
    }
}

/// A line that names the columns, such as `1 2 3` or `c b a`.
#[derive(Clone, Copy, Default)]
struct Legend {
    is_lettered: bool,
    is_reversed: bool,
}

impl Legend {
    fn of(line: Line<'_>, size: usize) -> Option<Self> {
        let place = |word: &str| match *word.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => Some(letter.to_ascii_lowercase().into()),
            _ => word.parse().ok(),
        };
        let places: Vec<_> = line.words().take(size + 1).map(place).collect::<Option<_>>()?;
        let is_reversed = falls(&places).filter(|_| places.len() == size)?;
        Some(Self { is_lettered: line.text.starts_with(char::is_alphabetic), is_reversed })
    }
}

/// Whether `labels` count down rather than up, if they count at all.
fn falls(labels: &[usize]) -> Option<bool> {
    let steps = || labels.iter().tuple_windows();
    let is_next = |low: &usize, high: &usize| low.checked_add(1) == Some(*high);
    let (up, down) = (steps().all(|(a, b)| is_next(a, b)), steps().all(|(a, b)| is_next(b, a)));
    (up || down).then_some(!up)
}

struct NotACell;

fn content(word: &str) -> Result<Option<Piece>, NotACell> {
    match Token::of(word) {
        Token::Empty => Ok(None),
        Token::Letters(letters) => Piece::from_letters(letters).map(Some).ok_or(NotACell),
        Token::Other => Err(NotACell),
    }
}

const NUMBERS: [&str; 4] = ["two", "three", "four", "five"];

/// The number in a line that is, or is meant to be, `teams: 3` or `3 teams`.
fn declaration(line: &str) -> Option<Result<usize, String>> {
    let has_two_words = words(line).take(3).count() == 2 && !line.contains(['-', '.', ',']);
    if has_two_words && let Some(teams) = mention(line) {
        let is_allowed = Board::TEAMS.contains(&teams);
        return Some(if is_allowed { Ok(teams) } else { Err(Error::Teams(teams).to_string()) });
    }
    let key = key_of(line)?.trim();
    let is_misprint = key.len() <= "teams".len() + 1 && suggestion(key, ["teams"]).is_some();
    is_misprint.then(|| Err(not_understood(line)))
}

/// The key of a line such as `key: value`, `key = value` or `key 3`.
fn key_of(line: &str) -> Option<&str> {
    if let Some((key, _)) = line.split_once([':', '=']) {
        return Some(key);
    }
    let (key, rest) = line.split_once(char::is_whitespace)?;
    rest.trim().parse::<u64>().is_ok().then_some(key)
}

/// The number of teams that a line speaks of, as in `Best board for three teams`.
fn mention(line: &str) -> Option<usize> {
    let is_teams = |word: &str| word.eq_ignore_ascii_case("teams");
    // Punctuation may follow the word, but parts it from a number before it: `Homework 2, teams`.
    let mut spaced = line.split_whitespace().map(|word| word.trim_start_matches('('));
    for (first, second) in spaced.clone().tuple_windows() {
        if words(second).next().is_some_and(is_teams)
            && let Some(teams) = number(first)
        {
            return Some(teams);
        }
    }
    for (first, second) in words(line).tuple_windows() {
        if is_teams(first)
            && let Some(teams) = number(second)
        {
            return Some(teams);
        }
    }
    spaced.find_map(|word| number(word.strip_suffix("-team")?))
}

/// A number in digits, or a number of teams in letters.
fn number(word: &str) -> Option<usize> {
    let spelt = (2..).zip(NUMBERS).find(|(_, name)| word.eq_ignore_ascii_case(name));
    spelt.map(|(number, _)| number).or_else(|| word.parse().ok())
}

fn not_understood(line: &str) -> String {
    let remedy = "write a line such as 'teams: 3', or start a comment with #";
    format!("{} is not understood; {remedy}", quoted(line))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A damaged first row that passes for a title is still noticed: the board is then not square.
/// A label before a board on one line does not make that line a title.
fn is_title(line: Line<'_>) -> bool {
    let is_cell = |word: &str| content(word).is_ok();
    let is_row = |text| {
        let words = Line { text, ..line }.words();
        words.clone().nth(1).is_some() && words.clone().all(is_cell)
    };
    let words = line.words().flat_map(|word| word.split('/'));
    !line.text.split('/').any(is_row)
        && 2 * words.clone().filter(|word| is_cell(word)).count() < words.count()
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
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use crate::teams::Board;
    use crate::teams::testing::boards;

    /// Ways in which people and their editors change a file without changing its meaning.
    const HABITS: [fn(&str) -> String; 10] = [
        |text| text.replace("--", "\u{2013}"),
        |text| text.replace("--", "."),
        |text| text.to_lowercase(),
        |text| text.replace(' ', "\t"),
        |text| text.replace(' ', "\u{a0} "),
        |text| format!("My best board, 2nd try\n\n{text}"),
        |text| text.replace('\n', " # checked\n\n"),
        |text| text.trim_end().into(),
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
    ];

    fn error(text: &str) -> String {
        text.parse::<Board>().unwrap_err().to_string()
    }

    #[test]
    fn a_fault_names_its_line_its_value_and_the_remedy() {
        assert_eq!(error("RQ -- --\n-- --\n-- -- --"), "line 2: row 2 has 2 squares, expected 3");
        assert_eq!(
            error("-- --\n\n-- WK"),
            "line 3: row 2 has 'WK' in column 2; expected --, or a team (R G B P W) and a piece (P N B R Q)"
        );
        assert_eq!(
            error("teams: 2\n-- --\n-- BQ"),
            "line 3: row 2 has 'BQ', but the 2 teams are Red, Green; recolour it or play more teams"
        );
    }

    #[test]
    fn what_is_ambiguous_or_too_large_is_refused() {
        for (text, cause) in [
            ("# nothing", "no board found"),
            ("RQ --\n-- --\n\nRQ --\n-- --", "a file holds one square board"),
            ("teams: 2\nteams: 3\nRQ --\n-- --", "a second number of teams"),
            ("teams: 6\nRQ --\n-- --", "2 to 5 teams, not 6"),
            ("team: 2\nRQ --\n-- --", "'teams: 3'"),
            (&"-- --\n".repeat(65), "at most 64 rows"),
            (&"-- ".repeat(65), "2 to 64 squares a side, not 65"),
        ] {
            assert!(error(text).contains(cause), "{}", error(text));
        }
    }

    #[test]
    fn a_number_of_teams_is_never_taken_for_a_title() {
        let teams = |heading: &str| {
            format!("{heading}\nRQ --\n-- GP").parse::<Board>().map(|board| board.teams().len())
        };
        for heading in ["3 teams", "Three Teams:", "teams = 3", "teams 3", "For 3 teams\nteams: 3"]
        {
            assert_eq!(teams(heading), Ok(3), "{heading}");
        }
        for heading in
            ["Homework 2, team 7", "Five teams on one board", "Homework 2: teams", "AI teams 2016"]
        {
            assert_eq!(teams(heading), Ok(5), "{heading}");
        }
        for heading in
            ["Best 3-team board", "number of teams: 3", "teams: -3", "teams: 3.5", "7 teams"]
        {
            assert_eq!(teams(heading).unwrap_err().faults()[0].line, Some(1), "{heading}");
        }
        assert!(teams("the very best board that we have found so far: GQ ./. .").is_err());
    }

    #[test]
    fn boards_of_any_size_and_spelling_may_follow_each_other() {
        let text =
            "First\nRQ --\n-- GP\nteams: 3\n\nSecond one\nRQ . .\n. . .\n. . BN\nRP GP/BP .\n";
        let boards = Board::read_all(text, None).unwrap();
        let games = boards.iter().map(|board| (board.size(), board.teams().len())).collect_vec();
        assert_eq!(games, [(2, 5), (3, 3), (2, 3)]);
    }

    #[test]
    fn a_fault_is_on_its_line_of_the_whole_file() {
        let text = "RQ .\n. GP\n\n# next\nRQ .\n. . .\n. . BN\n\nRP GP/BP XX\n";
        let error = Board::read_all(text, None).unwrap_err();
        assert_eq!(error.faults().iter().map(|fault| fault.line).collect_vec(), [Some(5), Some(9)]);
    }

    #[test]
    fn labels_decide_which_way_up_a_board_is() {
        let board: Board = "RQ GP ./. . ./. . BN".parse().unwrap();
        for text in [
            "  1 2 3\n1 RQ GP .\n2 . . .\n3 . . BN",
            "0 RQ GP . 0\n1 . . . 1\n2 . . BN 2",
            "3 . . BN\n2 . . .\n1 RQ GP .\n  1 2 3",
            "  3 2 1\n1 . GP RQ\n2 . . .\n3 BN . .",
            "3 RQ GP .\n2 . . .\n1 . . BN\n  a b c",
            "  A B C\n1 . . BN\n2 . . .\n3 RQ GP .",
            "1 BN . .\n2 . . .\n3 . GP RQ\n  c b a",
            "\x1b[2m1\x1b[0m \x1b[31mRQ\x1b[0m GP .\n2 . . .\n3 . . BN",
        ] {
            assert_eq!(text.parse().as_ref(), Ok(&board), "{text}");
            let twice = Board::read_all(&format!("{text}\n{text}"), None);
            assert_eq!(twice, Ok(vec![board.clone(); 2]), "{text}");
        }
        for text in ["1 RQ . .\n3 . . .\n2 . . .", "1 RQ . .\n2 . . .\n. . ."] {
            assert!(error(text).contains("number every row in order"));
        }
        assert!(error("1 RQ . .\n2 . . .\n3 ?? ?? ??").contains("need 3 rows"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn a_board_survives_printing_and_peoples_habits(
            board in boards(2..=12_usize),
            habits in prop::sample::subsequence(&HABITS[..], 0..=HABITS.len()),
        ) {
            let text = habits.iter().fold(board.to_string(), |text, habit| habit(&text));
            prop_assert_eq!(text.parse(), Ok(board));
        }

        #[test]
        fn a_board_on_one_line_reads_back(board in boards(2..=12_usize)) {
            prop_assert_eq!(Board::read(&board.to_line(), Some(board.teams().len())), Ok(board));
        }

        #[test]
        fn a_lost_cell_or_row_is_noticed(board in boards(2..=9_usize), at: prop::sample::Index, whole_row: bool) {
            let line = board.to_line();
            let mut rows: Vec<_> = line.split('/').collect();
            let at = at.index(rows.len());
            rows[at] = if whole_row { "" } else { rows[at].split_once(' ').unwrap().1 };
            prop_assert!(rows.join("\n").parse::<Board>().is_err());
        }

        #[test]
        fn any_text_is_a_board_or_a_printable_fault(text in "(RQ |-- |gp |teams|[:=/#0-9 \n\n]|.){0,40}") {
            match text.parse::<Board>() {
                Ok(board) => prop_assert_eq!(board.to_string().parse(), Ok(board)),
                Err(error) => prop_assert!(error.faults().iter().all(|f| !f.message.contains(char::is_control))),
            }
        }
    }
}
