//! What one line of a board file can be: a row, the columns' labels, a title or a number of teams.

use itertools::Itertools;

use crate::input::{Line, Token, is_space, quoted, suggestion};
use crate::teams::{Board, Error, Piece};

/// A row's cells, and the number that stands before them if there is one.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub label: Option<usize>,
    pub cells: Line<'a>,
}

impl<'a> Row<'a> {
    /// A `/` ends a row, so a line may hold many.
    pub(super) fn all_in(line: Line<'a>) -> impl Iterator<Item = Self> {
        line.text.split('/').map(move |text| {
            let (first, rest) = text.split_once(is_space).unwrap_or_default();
            let label = first.parse().ok();
            // The number may come again on the right.
            let again = rest.rsplit_once(is_space).filter(|&(_, last)| last == first);
            let text = if label.is_some() { again.map_or(rest, |(cells, _)| cells) } else { text };
            Self { label, cells: Line { text, ..line } }
        })
    }

    pub(super) fn width(self) -> usize {
        self.cells.words().count()
    }
}

/// A line that names the columns, such as `1 2 3` or `c b a`.
#[derive(Clone, Copy, Default)]
pub(super) struct Legend {
    pub is_lettered: bool,
    pub is_reversed: bool,
}

impl Legend {
    pub(super) fn of(line: Line<'_>, size: usize) -> Option<Self> {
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
pub(super) fn falls(labels: &[usize]) -> Option<bool> {
    let steps = || labels.iter().tuple_windows();
    let is_next = |low: &usize, high: &usize| low.checked_add(1) == Some(*high);
    let (up, down) = (steps().all(|(a, b)| is_next(a, b)), steps().all(|(a, b)| is_next(b, a)));
    (up || down).then_some(!up)
}

pub(super) struct NotACell;

pub(super) fn content(word: &str) -> Result<Option<Piece>, NotACell> {
    match Token::of(word) {
        Token::Empty => Ok(None),
        Token::Letters(letters) => Piece::from_letters(letters).map(Some).ok_or(NotACell),
        Token::Other => Err(NotACell),
    }
}

const NUMBERS: [&str; 4] = ["two", "three", "four", "five"];

/// The number in a line that is, or is meant to be, `teams: 3` or `3 teams`.
pub(super) fn declaration(line: &str) -> Option<Result<usize, String>> {
    let teams = match words(line).take(3).collect_vec()[..] {
        [_, _] if !line.contains(['-', '.', ',']) => mention(line),
        _ => None,
    };
    let (key, _) = line
        .split_once([':', '='])
        .or_else(|| {
            line.split_once(char::is_whitespace)
                .filter(|(_, rest)| rest.trim().parse::<u64>().is_ok())
        })
        .unwrap_or_default();
    let key = key.trim();
    match teams {
        Some(teams) if Board::TEAMS.contains(&teams) => Some(Ok(teams)),
        Some(teams) => Some(Err(Error::Teams(teams).to_string())),
        None if key.len() <= "teams".len() + 1 && suggestion(key, ["teams"]).is_some() => {
            Some(Err(not_understood(line)))
        }
        None => None,
    }
}

/// The number of teams that a line speaks of, as in `Best board for three teams`.
pub(super) fn mention(line: &str) -> Option<usize> {
    let number = |word: &str| {
        let spelt = (2..).zip(NUMBERS).find(|(_, name)| word.eq_ignore_ascii_case(name));
        spelt.map(|(number, _)| number).or_else(|| word.parse().ok())
    };
    let is_teams = |word: &str| word.eq_ignore_ascii_case("teams");
    // Punctuation may follow the word, but parts it from a number before it: `Homework 2, teams`.
    let spaced = line.split_whitespace().map(|word| word.trim_start_matches('('));
    let before = spaced.clone().tuple_windows().find_map(|(first, second)| {
        number(first).filter(|_| words(second).next().is_some_and(is_teams))
    });
    let after = || {
        words(line)
            .tuple_windows()
            .find_map(|(first, second)| number(second).filter(|_| is_teams(first)))
    };
    before
        .or_else(after)
        .or_else(|| spaced.clone().find_map(|word| number(word.strip_suffix("-team")?)))
}

pub(super) fn not_understood(line: &str) -> String {
    let remedy = "write a line such as 'teams: 3', or start a comment with #";
    format!("{} is not understood; {remedy}", quoted(line))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// A damaged first row that passes for a title is still noticed: the board is then not square.
/// A label before a board on one line does not make that line a title.
pub(super) fn is_title(line: Line<'_>) -> bool {
    let is_cell = |word: &str| content(word).is_ok();
    let is_row = |text| {
        let words = Line { text, ..line }.words();
        words.clone().nth(1).is_some() && words.clone().all(is_cell)
    };
    let words = line.words().flat_map(|word| word.split('/'));
    2 * words.clone().filter(|word| is_cell(word)).count() < words.count()
        && !line.text.split('/').any(is_row)
}
